// What follows a command in a brief, so that it sees what the brief saw.
import { toArgs } from "../project/settings/flags.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { shellWord } from "../text/shell.ts";

/** Each word with a space before it, to follow a command in a shell line. */
export function asArguments(words: string[]): string {
  return words.map((word) => ` ${shellWord(word)}`).join("");
}

/** The directories, and the flags that choose among their skills. */
export function skillsScope(dirs: string[], values: object): string {
  // Without the settings, an entry that the agent has written would not count.
  const flags = toArgs({ ...values, settings: undefined }, SCAN_FLAGS);
  return asArguments([...dirs, ...flags]);
}
