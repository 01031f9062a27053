// Reads a path, and the sentence around it, for signs that it does not have to exist.
import { anyOf, sequence } from "../../text/regex.ts";

/** The text before and after a path or a name, on the same line. */
export interface Sentence {
  before: string;
  after: string;
}

/** How many characters are read on each side. A sentence seldom has more. */
const SENTENCE_RADIUS = 120;

export function sentenceAround(
  text: string,
  offset: number,
  length: number,
): Sentence {
  const before = text.slice(Math.max(0, offset - SENTENCE_RADIUS), offset);
  const end = offset + length;
  const [after] = text.slice(end, end + SENTENCE_RADIUS).split("\n", 1);
  return { before: before.slice(before.lastIndexOf("\n") + 1), after };
}

/** Matches one of the words shortly before the path, in the same clause or table cell. */
function leadingWords(...words: RegExp[]): RegExp {
  return sequence([anyOf(...words), /(?:(?![.;] |\|).){0,60}$/], "i");
}

/** Matches one of the words right after the path. */
function trailingWords(...words: RegExp[]): RegExp {
  return sequence([/^[`*"\s(—:-]*/, anyOf(...words), /\b/], "i");
}

const GLOB_OR_VARIABLE = /[*{}<>$%[\]|…]|\.\.\./;
const PLACEHOLDER_WORD = anyOf(
  /(?:file|script|skill|command)[-_]?name/,
  /foo|baz|x{1,3}|your|my|some|path\/to/,
);
const PLACEHOLDERS = [
  GLOB_OR_VARIABLE,
  sequence([/(?:^|[/_-])/, PLACEHOLDER_WORD, /(?:[-_./]|$)/], "i"),
  // These words are also parts of real names, such as `status-bar.tsx`.
  /(?:^|\/)bar\b|^url(?:[-_./]|$)|[/_-]url$/i,
  // These stand for a date, a number or a class.
  /YYYY|(?<![A-Z])NN|[a-z_-]N\.|\b(?:My|Your|Foo)[A-Z]/,
];

/** Whether the path is a pattern or a made-up name, such as `path/to/foo.md`. */
export function isPlaceholder(path: string): boolean {
  return PLACEHOLDERS.some((pattern) => pattern.test(path));
}

const CREATING_VERB = anyOf(
  /(?:create|generate|write|save|output|produce|emit)s?/,
  /stores|(?:written|saved) (?:to|as)|new file/,
);
/** After one of these the file is an input, as in "Write it, using `a.md`". */
const INPUT_WORD = /see|using|with|from|per|run|by|python3?|node|bun|bash|sh/;
const NO_INPUT_WORD = new RegExp(`(?![^.;|]*\\b(?:${INPUT_WORD.source})\\b)`);
const CREATED_BEFORE = leadingWords(
  sequence([/\b/, CREATING_VERB, /\b/, NO_INPUT_WORD]),
  /созда|сохран|запис/,
  /\b(?:mkdir|touch|tee|rm|cp|mv) /,
);
const OUTPUT_OPTION = /(?:\s>>?|\s-o|--out[\w-]*)[ =]?["']?$/;
const CREATED_AFTER = trailingWords(
  sequence([
    /(?:is |are |gets )?(?:auto-?)?/,
    /(?:created|generated|written|cached?|git-?ignored)/,
  ]),
  /(?:if|when) (?:it exists|present)|exists/,
);

/** Whether the sentence or the command creates the file, or asks whether it exists yet. */
export function isCreated({ before, after }: Sentence): boolean {
  return CREATED_BEFORE.test(before) || OUTPUT_OPTION.test(before) ||
    CREATED_AFTER.test(after);
}

const HYPOTHETICAL_BEFORE = leadingWords(
  /\be\.g\.|\b(?:example(?![./-])|such as|would|could|might)\b|например/,
  /\b(?:add|like|your(?: [\w']+)?) `$/,
);
const HYPOTHETICAL_AFTER = trailingWords(
  /(?:(?:file|folder|script) (?:[\w-]+ ){0,6}?)?(?:would|could|might)/,
  /(?:in|at) (?:your|the (?:target|user's))/,
);

/** Whether the file is an example, a suggestion, or one of the reader's own. */
export function isHypothetical({ before, after }: Sentence): boolean {
  return HYPOTHETICAL_BEFORE.test(before) || HYPOTHETICAL_AFTER.test(after);
}

const REMOVED =
  /(?:removed|deleted|renamed|moved|retired|replaced|dropped|gone)/;
const REMOVED_FROM = sequence([REMOVED, /(?: from)?(?: the)?/]);
const GONE_BEFORE = [
  leadingWords(
    /\b(?:formerly|used to (?:be|live))\b/,
    /\bpreviously (?:at|in|called|named|known)\b/,
  ),
  sequence(
    [/\b/, anyOf(REMOVED_FROM, /there is no|the old|former/), /:? [`*]*$/],
    "i",
  ),
];
/** These may come before the verb, as in "`a/` and `b/` folders were removed". */
const MORE_PATHS = /(?:(?:,|and|or|file|folder|directory|`\S+)s? ){0,6}/;
const PASSIVE = /(?:(?:has|have) )?(?:is|are|was|were|been) (?:\w+ )?/;
const GONE_AFTER = [
  trailingWords(
    sequence([MORE_PATHS, PASSIVE, REMOVED]),
    /(?:\w+ )?(?:no longer (?:exist|in|there)\w*|(?:does not|doesn't) exist)/,
    REMOVED,
  ),
  /^\W*(?:был[аио]? )?удал[её]н/,
];

/** Whether the sentence itself says that the file or the skill is gone. */
export function isSaidToBeGone({ before, after }: Sentence): boolean {
  return GONE_BEFORE.some((words) => words.test(before)) ||
    GONE_AFTER.some((words) => words.test(after));
}

const READ_BEFORE = leadingWords(
  /\b(?:see|read|open|consult|refer to|load|follow|bundled)\b/,
  /\b(?:documented|details) in\b/,
  /(?<![а-я])(?:см|смотри|(?:про)?читай|подробн[а-я]*)(?![а-я])\.?/,
  /参见|参考|详见|阅读/,
);

/** Whether the sentence tells the reader to open the file. */
export function isToBeRead({ before }: Sentence): boolean {
  return READ_BEFORE.test(before);
}

const SEE = anyOf(
  /\b(?:see(?: also)?|refer to|consult|(?:described|documented|defined) in)/,
  /см\.|— в/,
);
const SEE_BEFORE = sequence([SEE, /:? (?:the )?[`*]*$/], "i");

/** Whether the path comes right after "see" or the like, in a sentence with no "if". */
export function followsSee({ before, after }: Sentence): boolean {
  return SEE_BEFORE.test(before) && !/\bif\b/i.test(before + after);
}

const BUNDLED_BEFORE =
  /(?:\bthe bundled [\w ]{0,20}|\bsibling file )`$|^license:/i;
const BUNDLED_AFTER = trailingWords(
  /in this (?:directory|folder|skill)(?!')/,
  /(?:in|from) th(?:is|e) skill(?:'s)? (?:directory|folder)/,
);

/** Whether the sentence says that the file comes with the skill. */
export function isSaidToBeBundled({ before, after }: Sentence): boolean {
  return BUNDLED_BEFORE.test(before) || BUNDLED_AFTER.test(after);
}

const EXTERNAL_WORDS = [
  /\b(?:if|when) (?:\S+ ){0,4}(?:available|installed|present|exists?)\b/i,
  /\b(?:optional|install(?:ed)?|built-in|bundled)\b/i,
  /\b(?:external|third-party|marketplace|upstream)\b/i,
  /\bfrom \W?[\w-]+\/[\w-]+\W|https?:/i,
  /\be\.g\.|\b(?:for example|adapted from|inspired by)\b/i,
  /\b(?:deprecated|planned|future|not (?:\w+ )?yet)\b/i,
];

/** Whether the sentence says that a skill is optional, comes from elsewhere or is only planned. */
export function isSaidToBeExternal({ before, after }: Sentence): boolean {
  return EXTERNAL_WORDS.some((words) =>
    words.test(before) || words.test(after)
  );
}
