/** Quotes a word for a POSIX shell, where it needs it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word)
    ? word
    : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Quotes a word for PowerShell, which takes typographic single quotes for quotes too. */
export function powerShellWord(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

const TOKEN =
  /[|&;\n()]+|#[^\n]*|(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s|&;()'"\\])+/g;

/** The words of each simple command in a POSIX line, unquoted. Expands and runs nothing. */
export function commandsOf(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const token of line.match(TOKEN) ?? []) {
    if (/^[|&;\n()#]/.test(token)) commands.push([]);
    else if (!/^\d?[<>]/.test(token)) commands.at(-1)!.push(unquote(token));
  }
  return commands.filter((words) => words.length > 0);
}

export function unquote(word: string): string {
  return word.replace(
    /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])/g,
    (_, single, double, escaped) =>
      single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped,
  );
}

/**
 * A Windows path as cmd, PowerShell and Git Bash all read it. Where one of them
 * would expand it within double quotes, it is quoted for the last two.
 */
export function windowsWord(path: string): string {
  return /[$`%!“”„]|^\\\\/.test(path) ? powerShellWord(path) : `"${path}"`;
}
