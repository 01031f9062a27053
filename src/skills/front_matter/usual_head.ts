// Nearly every SKILL.md starts the same way: a name, a description, and then
// keys that scan has no use for. One pattern reads that form faster than entries
// and fields do. Anything doubtful is left to them.
import { oneLine } from "../../text/one_line.ts";
import { OPTIONAL_KEYS } from "./keys.ts";
import { SPECIAL_CHARACTERS } from "./simple_yaml.ts";

/** U+FFFD may stand for bytes that are not UTF-8. */
const ODD = `${SPECIAL_CHARACTERS}\\ufffd`;

const NOT_NULL = "(?!null|Null|NULL)";
const PLAIN = `(${NOT_NULL}[\\w\\xc0-\\u167f\\u3041-\\ud7ff][^${ODD}]*)`;
const QUOTED = `'([^${ODD}]*)'|"([^"\\\\${ODD}]*)"`;
const BLOCK = `[>|]-?((?:\\n+  [^\\s${ODD}][^${ODD}]*)+)`;
const OTHER_KEY = "(?!name:|description:)[a-z][a-z_-]*:(?!/)";
/** Any sign of an optional key, at any depth. */
const OPTIONAL = new RegExp(
  `(?:${
    OPTIONAL_KEYS.map((key) => key.split(".").at(-1)).join("|")
  })["']?\\s*:`,
);

const HEAD = new RegExp(
  `^---\\nname: (${NOT_NULL}\\w[\\w-]*)\\n` +
    `description: (?:${PLAIN}|${QUOTED}|${BLOCK})\\n` +
    `((?:${OTHER_KEY}[^${ODD}]*\\n(?: [^${ODD}]*\\n)*)*)---\\n`,
);

/** Undefined unless the skill is faultless, and has no optional key. */
export function readUsual(
  head: string,
): { name: string; description: string } | undefined {
  const match = HEAD.exec(head);
  if (!match || (match[6] && OPTIONAL.test(match[6]))) return undefined;
  const { 1: name, 2: plain, 3: single, 4: double, 5: block } = match;
  const description = oneLine(
    plain ?? single?.replaceAll("''", "'") ?? double ?? block,
  );
  const isDoubtful = plain
    ? /: | #|:$/.test(description)
    : single?.replaceAll("''", "").includes("'");
  return description && !isDoubtful ? { name, description } : undefined;
}
