// Finds the request in a prompt that also holds a pasted log or file.
import { LINE_END } from "../../text/lines.ts";
import { classify } from "../../text/markdown.ts";

/** A request seldom has more characters than this. */
const USUAL = 400;
/** No more of a prompt's start, or of its end, is looked through. */
const MAX_SIDE = 50_000;
/** Likewise for phrases, in what is left of it. Nobody types more. */
const MAX_TYPED_SIDE = 4000;

/** The parts of a prompt that may each be the request. A short one is itself. */
export function requestsIn(prompt: string): string[] {
  const text = endsOf(prompt);
  const typed = text.split(LINE_END).filter((line) => line.trim());
  if (typed.length <= 2 && text.length <= 2 * USUAL) return [text];

  // A paste may have lost its line ends.
  const lines = typed.flatMap((line) =>
    line.length > 2 * USUAL ? line.split(/(?<=[.!?:]) /) : line
  );
  const found = proseOf(lines);
  const prose = found.length > 0 ? found : lines;
  const all = prose.join("\n");
  if (all.length <= USUAL) return [all];
  // This much prose includes a paste, so the first and last lines are tried alone too.
  const [first, last] = [prose[0], prose.at(-1)!];
  return [
    all.slice(0, 5 * USUAL),
    first.length <= USUAL ? first : first.slice(0, USUAL / 2),
    last.length <= USUAL ? last : last.slice(-USUAL / 2),
  ];
}

/** The start of a line of a log, of a program's complaint, or of a shell's session. */
const LOGGED =
  /^\W{0,3}(?:\d{4}[-/]\d\d|\d\d:\d\d|(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL)\b|(?:\w*[eE]rror|\w*Exception|[wW]arning|fatal|hint|remote|panic):|at \S+ \()|^(?:\S*[~@]\S* +)?[$❯➜] /;

/** A frame of a stack trace, or a compiler's complaint. */
const TRACED = /^\s+(?:at |File "|--> |\S+:\d+(?:[: ]|$))|^\S+:\d+:\d+: /;

/** The lines of a prompt, without its code blocks and logs. */
export function typedLinesIn(prompt: string): string[] {
  const lines = endsOf(prompt).split(LINE_END).filter((line) => line.trim())
    // An address or a list's mark would make a typed line look like output.
    .map((line) =>
      line.replace(/https?:\/\/\S+/g, "url")
        .replace(/^ {0,8}(?:[-*]|#{1,6}|\d\d?[.)]) /, "")
    );
  const prose = lines.length > 1 ? proseOf(lines) : lines;
  return prose.filter((line) => !LOGGED.test(line.slice(0, 100)));
}

/** The lines of a prompt outside code blocks and logs. Unlike a typed line, one may be a bare path. */
export function unpastedLinesIn(prompt: string): string[] {
  const lines = endsOf(prompt, MAX_TYPED_SIDE).split(LINE_END);
  return classify(lines).filter(({ kind }) => kind === "prose")
    .map(({ text }) => text)
    .filter((line) => {
      const start = line.slice(0, 100);
      return !LOGGED.test(start) && !TRACED.test(start);
    });
}

/** The sentences of the typed lines, without their inline code. */
export function sentencesIn(prompt: string): string[] {
  return endsOf(typedLinesIn(prompt).join("\n"), MAX_TYPED_SIDE)
    .replace(/(`{1,3})[^`\n]{1,500}\1/g, " ")
    .split(/[.!?;](?=\s|$)|[\n。！？；।؟]/);
}

/** A long text without its middle. */
export function endsOf(prompt: string, side = MAX_SIDE): string {
  return prompt.length > 2 * side
    ? `${prompt.slice(0, side)}\n${prompt.slice(-side)}`
    : prompt;
}

/** Leaves out code blocks, and the lines that a program or a table would have. */
function proseOf(lines: string[]): string[] {
  const shapes = lines.map((line) =>
    line.slice(0, 200).replace(/[\w-]{0,40}\d[\w-]*/g, "0")
  );
  const counts = new Map<string, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const classified = classify(lines);
  return lines.filter((line, at) => {
    const isEdge = at === 0 || at === lines.length - 1;
    // The request may be at either end of one endless line.
    if (isEdge && line.length > 2 * USUAL) return true;
    // A fence that is never closed may be followed by the request.
    const isProse = classified[at].kind === "prose" ||
      (isEdge && classified[at].kind === "code");
    return isProse && counts.get(shapes[at]) === 1 &&
      !isOutput(line.slice(0, 300), isEdge ? 0.6 : 0.85);
  });
}

/** Whether a program printed the line, judged by its start, its end and its share of letters. */
function isOutput(line: string, leastShare: number): boolean {
  const signs = line.match(/[^a-zA-Z\xc0-\uffff ,'?!-]/g)?.length ?? 0;
  return /^(?:\s\s|\t|[[{<|#>$]|\d\d[\d:/-]|(?:npm |[A-Z]{4,8}[: ]))|[;{}]\s*$/
    .test(line) || 1 - signs / line.length < leastShare;
}
