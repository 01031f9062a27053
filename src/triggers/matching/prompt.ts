// Finds what a person asks for in a prompt. The prompt may also hold text that a
// harness added, things that the person forbids, and a pasted log or file.
import { LINE_END } from "../../text/lines.ts";
import { classifyLines } from "../../text/markdown.ts";
import { findMatches } from "../../text/regex.ts";

/** A request seldom has more characters than this. */
const REQUEST_LENGTH = 400;
/** How many characters are read at each end of a prompt. */
const MAX_SIDE = 50_000;
/** The same for finding phrases and paths. Nobody types more. */
const MAX_TYPED_SIDE = 4000;

function cutMiddle(text: string, side = MAX_SIDE): string {
  if (text.length <= 2 * side) return text;
  return `${text.slice(0, side)}\n${text.slice(-side)}`;
}

/** Each of these shows that the whole prompt comes from the harness or from another agent. */
const AUTOMATED_STARTS = [
  /^<(?:[a-z]{1,20}[-_]){1,3}(?:notification|report)[ >]/m,
  /^<(?:(?:sub)?agent|teammate|cross-session|peer)[-_]message[ >]/m,
  /^This session is being continued from|^Base directory for this skill:/m,
  /^\w{1,20} hook feedback:/m,
];
/** Harnesses join the words of their tags with `-` or `_`, which HTML does not. */
const JOINED_TAG_NAME = "[a-z]{1,30}(?:[-_][a-z]{1,30}){1,5}";
const SHORT_TAG_NAME = "reminder|attachments?|environment|file|skill";
const HARNESS_TAG = new RegExp(
  `<(/?)(${JOINED_TAG_NAME}|${SHORT_TAG_NAME})(?: [^<>]{0,1000})?>`,
  "gi",
);
/** The names of the tags that a harness puts around the person's own words. */
const REQUEST_TAG = /(?:query|request|prompt|args|^user.\w+|^command-name)$/i;
const CODEX_OPEN_TABS =
  /^# (?:Context from my IDE|Files mentioned)[^]*?\n## My request.*/;
const GEMINI_FILES = /--- Content from referenced files ---[^]*/;
const HARNESS_NOTE = /\[(?:Image|Pasted|Request interrupted)[^\]\n]{0,300}\]/g;

/** Removes from a prompt the text that a harness or an editor has added. */
export function removeHarnessText(whole: string): string {
  const isAutomated = (text: string) =>
    AUTOMATED_STARTS.some((start) => start.test(text));
  const prompt = cutMiddle(whole);
  const tags = findMatches(prompt, HARNESS_TAG);
  const lastClosing = new Map(
    tags.filter(([, slash]) => slash).map((tag) => [tag[2], tag.index]),
  );
  let text = "";
  let from = 0;
  let skippedTag: string | undefined;
  for (const { 0: tag, 1: slash, 2: name, index } of tags) {
    if (skippedTag) {
      if (!slash || name !== skippedTag) continue;
      skippedTag = undefined;
    } else {
      // A tag that is never closed is part of the text.
      if (index > (lastClosing.get(name) ?? -1)) continue;
      if (!slash && isAutomated(tag)) return "";
      if (!slash && !REQUEST_TAG.test(name)) skippedTag = name;
      text += prompt.slice(from, index);
    }
    from = index + tag.length;
  }
  text = (text + prompt.slice(from)).trim();
  if (isAutomated(text.slice(0, 60))) return "";
  return text.replace(CODEX_OPEN_TABS, "").replace(GEMINI_FILES, "")
    .replace(HARNESS_NOTE, "");
}

/** Every ban has one of these. Most prompts have none, and so do not need the larger pattern. */
const BAN_HINT =
  /n[o'’]?t\b|\bno |never|without|instead|rather|не |[不无勿别]/i;

/** Splits a text into the clauses that forbid something, and the rest. */
export function splitBans(text: string): { wanted: string; banned: string } {
  let banned = "";
  if (!BAN_HINT.test(text)) return { wanted: text, banned };
  const wanted = text.replace(buildBanPattern(), (clause) => {
    banned += `${clause}\n`;
    return ";";
  });
  return { wanted, banned };
}

function buildBanPattern(): RegExp {
  const clauseStart = "(?<=^|[\\n(,;:.!?*—-] ?|\\b(?:and|but|so|please|just) )";
  const doNot = "do not|don['’]?t";
  const harmlessVerb = " (?:forget|hesitate|know|understand|see|think|mind)\\b";
  const english = [
    // An order has no subject, so "the migrations do not run" forbids nothing.
    `${clauseStart}(?:${doNot}|never)(?!${harmlessVerb})`,
    `(?:${doNot}) (?:want|need)|no need`,
    "(?:you|we) (?:must|should)(?: not|n['’]t)|let['’]?s not",
    "(?:without|instead of|rather than) (?:using|running|the(?= \\S+ skill))",
  ].join("|");
  // Testing the first letter spares most words the alternatives above.
  const englishBan = `\\b(?=[dnywlir])(?:${english})\\b`;
  const orderEnding = "(?:[аеяу]й|йте|ите|[^аеиоуыя][ьи])(?![а-я])";
  const russianOrder = `(?!забудь|забывай)[а-я]{2,20}${orderEnding}`;
  const russianBan = `(?<![а-я])не (?:надо|нужно|стоит|хочу|${russianOrder})`;
  const chineseBan =
    "不要(?!忘)|不用|不必|不需要|无需|请勿|(?<=^|[，。请先 ])别(?![忘的人])";
  // A clause ends at a conjunction or at punctuation, but not at a dot inside a word.
  const conjunction = " but | just | и | а | но ";
  const rest = `(?:(?!${conjunction})[^\\n,;.!?)—，。；！？]|\\.(?=\\w))*`;
  return new RegExp(
    `(?:${englishBan}|${russianBan}|${chineseBan})${rest}`,
    "gi",
  );
}

/** Returns the parts of a prompt that may each be the request. A short prompt is taken whole. */
export function findRequests(prompt: string): string[] {
  const text = cutMiddle(prompt);
  const typed = text.split(LINE_END).filter((line) => line.trim());
  if (typed.length <= 2 && text.length <= 2 * REQUEST_LENGTH) return [text];

  // Pasted text may have lost its line ends, so a long line is split into sentences.
  const lines = typed.flatMap((line) =>
    line.length > 2 * REQUEST_LENGTH ? line.split(/(?<=[.!?:]) /) : line
  );
  const found = keepProse(lines);
  const prose = found.length > 0 ? found : lines;
  const all = prose.join("\n");
  if (all.length <= REQUEST_LENGTH) return [all];
  // This much prose includes pasted text, so the first and last lines are tried alone too.
  const [first, last] = [prose[0], prose.at(-1)!];
  return [
    all.slice(0, 5 * REQUEST_LENGTH),
    first.length <= REQUEST_LENGTH ? first : first.slice(0, REQUEST_LENGTH / 2),
    last.length <= REQUEST_LENGTH ? last : last.slice(-REQUEST_LENGTH / 2),
  ];
}

const LOG_LINE_STARTS = {
  dateOrTime: /^\W{0,3}(?:\d{4}[-/]\d\d|\d\d:\d\d)/,
  level: /^\W{0,3}(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL)\b/,
  error: /^\W{0,3}(?:\w*[eE]rror|\w*Exception|[wW]arning):/,
  toolMessage: /^\W{0,3}(?:fatal|hint|remote|panic):/,
  stackFrame: /^\W{0,3}at \S+ \(/,
  shellPrompt: /^(?:\S*[~@]\S* +)?[$❯➜] /,
};
const INDENTED_FRAME = /^\s+(?:at |File "|--> |\S+:\d+(?:[: ]|$))/;
const COMPILER_MESSAGE = /^\S+:\d+:\d+: /;

function isLogLine(line: string): boolean {
  const start = line.slice(0, 100);
  return Object.values(LOG_LINE_STARTS).some((form) => form.test(start));
}

/** Returns the lines of a prompt, without its code blocks and logs. */
export function findTypedLines(prompt: string): string[] {
  const lines = cutMiddle(prompt).split(LINE_END).filter((line) => line.trim())
    // An address, or the mark of a list or a heading, would make a typed line look like output.
    .map((line) =>
      line.replace(/https?:\/\/\S+/g, "url")
        .replace(/^ {0,8}(?:[-*]|#{1,6}|\d\d?[.)]) /, "")
    );
  const prose = lines.length > 1 ? keepProse(lines) : lines;
  return prose.filter((line) => !isLogLine(line));
}

/** Like {@linkcode findTypedLines}, but it keeps a line that is only a path. */
export function findUnpastedLines(prompt: string): string[] {
  const lines = cutMiddle(prompt, MAX_TYPED_SIDE).split(LINE_END);
  return classifyLines(lines).filter(({ kind }) => kind === "prose")
    .map(({ text }) => text)
    .filter((line) => {
      const start = line.slice(0, 100);
      return !isLogLine(start) && !INDENTED_FRAME.test(start) &&
        !COMPILER_MESSAGE.test(start);
    });
}

/** Returns the sentences of the typed lines, without their inline code. */
export function findSentences(prompt: string): string[] {
  return cutMiddle(findTypedLines(prompt).join("\n"), MAX_TYPED_SIDE)
    .replace(/(`{1,3})[^`\n]{1,500}\1/g, " ")
    .split(/[.!?;](?=\s|$)|[\n。！？；।؟]/);
}

/** Leaves out code blocks, and the lines that look like a program's output or a table. */
function keepProse(lines: string[]): string[] {
  // Lines that differ only in their numbers come from a log or a table.
  const shapes = lines.map((line) =>
    line.slice(0, 200).replace(/[\w-]{0,40}\d[\w-]*/g, "0")
  );
  const counts = new Map<string, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const classified = classifyLines(lines);
  return lines.filter((line, at) => {
    const isEdge = at === 0 || at === lines.length - 1;
    // The request may be at either end of one very long line.
    if (isEdge && line.length > 2 * REQUEST_LENGTH) return true;
    // A fence that is never closed may be followed by the request.
    const { kind } = classified[at];
    const isProse = kind === "prose" || (isEdge && kind === "code");
    return isProse && counts.get(shapes[at]) === 1 &&
      !isProgramOutput(line.slice(0, 300), isEdge ? 0.6 : 0.85);
  });
}

/** Whether a program printed the line, judged by its start, its end and its share of letters. */
function isProgramOutput(line: string, minLetterShare: number): boolean {
  const looksLikeCode = /^(?:\s\s|\t|[[{<|#>$])|[;{}]\s*$/.test(line);
  const looksLikeLog = /^(?:\d\d[\d:/-]|npm |[A-Z]{4,8}[: ])/.test(line);
  const symbols = line.match(/[^a-zA-Z\xc0-\uffff ,'?!-]/g)?.length ?? 0;
  return looksLikeCode || looksLikeLog ||
    1 - symbols / line.length < minLetterShare;
}
