// What the words of a path, and those around it, say about whether it has to exist.

/** The text on a line before and after a path or a name. */
export interface Sentence {
  before: string;
  after: string;
}

/** A sentence seldom has more characters on one side. */
const REACH = 120;

export function wordsAround(
  text: string,
  offset: number,
  length: number,
): Sentence {
  const before = text.slice(Math.max(0, offset - REACH), offset);
  const end = offset + length;
  const [after] = text.slice(end, end + REACH).split("\n", 1);
  return { before: before.slice(before.lastIndexOf("\n") + 1), after };
}

const GLOB_OR_VARIABLE = /[*{}<>$%[\]|…]|\.\.\./;
const STAND_IN_WORD =
  /(?:^|[/_-])(?:(?:file|script|skill|command)[-_]?name|foo|baz|x{1,3}|your|my|some|path\/to)(?:[-_./]|$)/i;
const STAND_IN_NAME = /(?:^|\/)bar\b|^url(?:[-_./]|$)|[/_-]url$/i;
const STAND_IN_CAPITALS = /YYYY|(?<![A-Z])NN|[a-z_-]N\.|\b(?:My|Your|Foo)[A-Z]/;

/** Whether the path stands for any of its kind. */
export function isPlaceholder(path: string): boolean {
  return [GLOB_OR_VARIABLE, STAND_IN_WORD, STAND_IN_NAME, STAND_IN_CAPITALS]
    .some((pattern) => pattern.test(path));
}

/** A pattern for one of the words, a little before the path and in its clause. */
function leadingWords(...words: RegExp[]): RegExp {
  const any = words.map(({ source }) => source).join("|");
  return new RegExp(`(?:${any})(?:(?![.;] |\\|).){0,60}$`, "i");
}

/** A pattern for one of the words, right after the path. */
function trailingWords(...words: RegExp[]): RegExp {
  const any = words.map(({ source }) => source).join("|");
  return new RegExp(`^[\`*"\\s(—:-]*(?:${any})\\b`, "i");
}

const MAKES =
  /\b(?:(?:create|generate|write|save|output|produce|emit)s?|stores|(?:written|saved) (?:to|as)|new file)\b/;
/** In "Write it, using `a.md`", the file is a source. */
const NO_SOURCE =
  /(?![^.;|]*\b(?:see|using|with|from|per|run|by|python3?|node|bun|bash|sh)\b)/;
const MADE_BEFORE = leadingWords(
  new RegExp(MAKES.source + NO_SOURCE.source),
  /созда|сохран|запис/,
  /\b(?:mkdir|touch|tee|rm|cp|mv) /,
);
const REDIRECTED = /(?:\s>>?|\s-o|--out[\w-]*)[ =]?["']?$/;
const MADE_AFTER = trailingWords(
  /(?:is |are |gets )?(?:auto-?)?(?:created|generated|written|cached?|git-?ignored)/,
  /(?:if|when) (?:it exists|present)|exists/,
);

/** Whether the sentence or the command makes the file, or asks if it is there yet. */
export function isMade({ before, after }: Sentence): boolean {
  return MADE_BEFORE.test(before) || REDIRECTED.test(before) ||
    MADE_AFTER.test(after);
}

const EXAMPLE_BEFORE = leadingWords(
  /\be\.g\.|\b(?:example(?![./-])|such as|would|could|might)\b|например/,
  /\b(?:add|like|your(?: [\w']+)?) `$/,
);
const SUPPOSED_AFTER = trailingWords(
  /(?:(?:file|folder|script) (?:[\w-]+ ){0,6}?)?(?:would|could|might)/,
  /(?:in|at) (?:your|the (?:target|user's))/,
);

/** Whether the file is an example, is only supposed, or belongs to the reader. */
export function isSupposed({ before, after }: Sentence): boolean {
  return EXAMPLE_BEFORE.test(before) || SUPPOSED_AFTER.test(after);
}

const GONE =
  /(?:removed|deleted|renamed|moved|retired|replaced|dropped|gone)/.source;
const PAST_BEFORE = [
  leadingWords(
    /\b(?:formerly|previously (?:at|in|called|named|known)|used to (?:be|live))\b/,
  ),
  new RegExp(
    `\\b(?:${GONE}(?: from)?(?: the)?|there is no|the old|former):? [\`*]*$`,
    "i",
  ),
];
/** More paths or a few words may come between: "`a/` and `b/` folders were removed". */
const PAST_AFTER = trailingWords(
  new RegExp(
    `(?:(?:,|and|or|file|folder|directory|\`\\S+)s? ){0,6}(?:(?:has|have) )?(?:is|are|was|were|been) (?:\\w+ )?${GONE}`,
  ),
  /(?:\w+ )?(?:no longer (?:exist|in|there)\w*|(?:does not|doesn't) exist)/,
  new RegExp(GONE),
);

/** Whether the sentence itself says that the thing is gone. */
export function tellsOfPast({ before, after }: Sentence): boolean {
  return PAST_BEFORE.some((words) => words.test(before)) ||
    PAST_AFTER.test(after) ||
    /^\W*(?:был[аио]? )?удал[её]н/.test(after);
}

const POINTER = leadingWords(
  /\b(?:see|read|open|consult|refer to|load|follow|bundled|(?:documented|details) in)\b/,
  /(?<![а-я])(?:см|смотри|(?:про)?читай|подробн[а-я]*)(?![а-я])\.?/,
  /参见|参考|详见|阅读/,
);

/** Whether the sentence sends the reader to the file. */
export function isPointedAt({ before }: Sentence): boolean {
  return POINTER.test(before);
}

const SEE_BEFORE =
  /(?:\b(?:see(?: also)?|refer to|consult|(?:described|documented|defined) in)|см\.|— в):? (?:the )?[`*]*$/i;

/** Whether the path comes right after a "see", with no condition. */
export function isCited({ before, after }: Sentence): boolean {
  return SEE_BEFORE.test(before) && !/\bif\b/i.test(before + after);
}

const BUNDLED_BEFORE =
  /(?:\bthe bundled [\w ]{0,20}|\bsibling file )`$|^license:/i;
const BUNDLED_AFTER = trailingWords(
  /in this (?:directory|folder|skill)(?!')/,
  /(?:in|from) th(?:is|e) skill(?:'s)? (?:directory|folder)/,
);

/** Whether the file is said to come with the skill. */
export function isBundled({ before, after }: Sentence): boolean {
  return BUNDLED_BEFORE.test(before) || BUNDLED_AFTER.test(after);
}

const ELSEWHERE = [
  /\b(?:if|when) (?:\S+ ){0,4}(?:available|installed|present|exists?)\b/i,
  /\b(?:external|third-party|optional|marketplace|install(?:ed)?|built-in|bundled|upstream)\b/i,
  /\be\.g\.|\b(?:for example|adapted from|inspired by|deprecated|planned|future)\b/i,
  /\bfrom \W?[\w-]+\/[\w-]+\W|\bnot (?:\w+ )?yet\b|https?:/i,
];

/** Whether a skill is said to be someone else's, or yet to be. */
export function isElsewhere({ before, after }: Sentence): boolean {
  return ELSEWHERE.some((words) => words.test(before) || words.test(after));
}
