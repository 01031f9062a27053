/** A line of Markdown, and what it is part of. */
export interface Line {
  text: string;
  /** `fence` is a line that opens or closes a code block. */
  kind: "prose" | "fence" | "code" | "comment";
  /** Of the code block, in lower case. */
  language: string;
}

const FENCE = /^[\s>]*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})\s*([\w-]*)/;

/** Tells prose from code blocks and HTML comments. */
export function classify(lines: string[]): Line[] {
  return lines.map(classifier());
}

/** Only a line with one of these can start or end a block. */
export const BLOCK_SIGN = /```|~~~|<!--|-->/g;

/**
 * Returns a function that takes lines in order. It may skip those with no
 * {@linkcode BLOCK_SIGN}. With `isAsMeant`, a sample of Markdown may hold code
 * blocks with fences like its own, which would end it where it is shown.
 */
export function classifier(isAsMeant = false): (text: string) => Line {
  let open: { mark: string; language: string; indent: number } | undefined;
  let isInInner = false;
  let isInComment = false;
  return (text) => {
    // The pattern needs a bound, and no fence is this long.
    const { 0: whole, 1: mark, 2: language } =
      /```|~~~/.test(text) && FENCE.exec(text.slice(0, 200)) || [];
    const indent = mark ? text.indexOf(mark) : 0;
    if (open) {
      const closes = mark?.startsWith(open.mark) && !language &&
        whole === text && indent < open.indent + 4;
      const wasInInner = isInInner;
      if (isAsMeant && mark === open.mark && isMarkdown(open.language)) {
        isInInner = Boolean(language);
      }
      if (!closes || wasInInner) {
        return { text, kind: "code", language: open.language };
      }
      open = undefined;
    } else if (isInComment || /^\s*<!--/.test(text)) {
      isInComment = !text.includes("-->");
      return { text, kind: "comment", language: "" };
    } else if (mark) open = { mark, language: language.toLowerCase(), indent };
    return { text, kind: mark ? "fence" : "prose", language: "" };
  };
}

export function isMarkdown(language: string): boolean {
  return language === "markdown" || language === "md";
}
