// Writes a hook's command line for a shell, and reads ours back.
import { shellWord } from "../text/shell_word.ts";

/** With `none` the harness splits the line into words as a POSIX shell would. */
type Shell = "posix" | "powershell" | "none";

/** A line that runs `words` and succeeds even when the program is gone. */
export function commandLine(words: string[], shell: Shell): string {
  if (shell === "powershell") {
    // PowerShell takes typographic single quotes for quotes too.
    const quoted = words.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`);
    return `try { & ${quoted.join(" ")} } catch {}; exit 0`;
  }
  const line = words.map(shellWord).join(" ");
  return shell === "posix" ? `${line} || true` : line;
}

/** The words of a line that {@linkcode commandLine} wrote. Runs nothing. */
export function wordsOf(line: string): string[] {
  const inner = /^try \{ & ([^]*) \} catch \{\}; exit 0$/.exec(line)?.[1];
  if (inner !== undefined) {
    return [...inner.matchAll(/'((?:[^']|'')*)'/g)]
      .map(([, word]) => word.replace(/(['‘’‚‛])\1/g, "$1"));
  }
  const words = line.replace(/ \|\| true$/, "")
    .match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  return words.map((word) => word.replace(/'([^']*)'|\\(')/g, "$1$2"));
}
