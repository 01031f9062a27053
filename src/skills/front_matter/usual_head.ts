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
  `^---\\nname: (["']?)(${NOT_NULL}\\w[\\w-]*)\\1\\n` +
    `description: (?:${PLAIN}|${QUOTED}|${BLOCK})\\n` +
    `((?:${OTHER_KEY}[^${ODD}]*\\n(?: [^${ODD}]*\\n)*)*)---\\n`,
);

/** The one optional key that many skills have. */
const HIDING = /^disable-model-invocation: true\n(?! )/m;

/** Undefined unless the head has that form, no problem, and no other optional key. */
export function readUsual(
  head: string,
): { name: string; description: string; hidden: boolean } | undefined {
  const match = HEAD.exec(head);
  if (!match) return undefined;
  const { 2: name, 3: plain, 4: single, 5: double, 6: block, 7: more } = match;
  const hidden = more !== "" && OPTIONAL.test(more);
  if (hidden && OPTIONAL.test(more.replace(HIDING, ""))) return undefined;
  const description = oneLine(
    plain ?? single?.replaceAll("''", "'") ?? double ?? block,
  );
  const isDoubtful = plain
    ? /: | #|:$/.test(description)
    : single?.replaceAll("''", "").includes("'");
  return description && !isDoubtful ? { name, description, hidden } : undefined;
}
