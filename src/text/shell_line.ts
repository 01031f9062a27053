// What an agent's shell line or patch plainly does. Expands and runs nothing.
import { unquote } from "./shell.ts";

/** A file, as the line names it. */
export interface FileUse {
  kind: "read" | "edit";
  path: string;
  /** Where each `cd` before it went, in order. */
  folders: string[];
}

interface Command {
  words: string[];
  redirected: Omit<FileUse, "folders">[];
  folders: string[];
}

const TOKEN =
  /(?<redirect>[\d&]?(?:<<[<-]?|[<>][>&|]?))|(?<end>[|&;\n()`])|#[^\n]*|\\\r?\n|(?:'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|[^\s|&;()`<>'"\\])+/g;

/** Words that stand before the program, and their options that take a value. */
const PREFIXES =
  /^(?:\w+=[^]*|[!{]|if|then|elif|else|while|until|do|time|env|sudo|exec|command|nohup|nice|timeout|xargs)$/;
const PREFIX_OPTION = /^-[ugnkIP]$/;
const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
const MAX_NESTING = 3;
/** More than any real line has. It keeps the time linear. */
const MAX_FOLDERS = 32;

/** The words of each command that a line runs, from the program on. */
export function commandsRunBy(line: string): string[][] {
  return parse(line).map(({ words }) => words);
}

function parse(line: string, start: string[] = [], depth = 0): Command[] {
  const commands: Command[] = [];
  const outside: string[][] = [];
  let folders = start;
  for (const { words: all, redirected, end } of split(line)) {
    const words = withoutPrefixes(all);
    const flag = words.findIndex((word) => /^-[a-z]{0,3}c$/.test(word));
    if (flag > 0 && SHELL.test(words[0]) && depth < MAX_NESTING) {
      commands.push(...parse(words[flag + 1] ?? "", folders, depth + 1));
    } else if (words.length + redirected.length > 0) {
      commands.push({ words, redirected, folders });
    }
    if (/^(?:cd|pushd)$/.test(words[0]) && folders.length < MAX_FOLDERS) {
      folders = [...folders, words[1] ? words.at(-1)! : "~"];
    }
    if (end === "(") outside.push(folders);
    if (end === ")") folders = outside.pop() ?? folders;
  }
  return commands;
}

type Piece = Omit<Command, "folders"> & { end?: string };

/** Splits a line at each operator that ends a command. */
function split(line: string): Piece[] {
  const pieces: Piece[] = [{ words: [], redirected: [] }];
  let operator: string | undefined;
  for (const token of withoutDocuments(line).matchAll(TOKEN)) {
    const piece = pieces.at(-1)!;
    const { redirect, end } = token.groups!;
    if (end) {
      piece.end = end;
      pieces.push({ words: [], redirected: [] });
    } else if (!redirect && !/^(?:#|\\\r?\n)/.test(token[0])) {
      // In a Windows path, a backslash escapes nothing.
      const word = unquote(
        /^[\w.:-]+(?:\\[\w.-]+)+$/.test(token[0])
          ? token[0].replaceAll("\\", "/")
          : token[0],
      );
      if (!operator) piece.words.push(word);
      else if (/^(?:<|>[>|]?)$/.test(operator)) {
        const kind = operator === "<" ? "read" : "edit";
        piece.redirected.push({ kind, path: word });
      }
    }
    operator = redirect?.replace(/^[\d&]/, "");
  }
  return pieces;
}

const DOCUMENT = /(?<!<)<<-? ?['"\\]?([\w.-]+)/;

/** Drops the text of here-documents first, as those in `"$(cat <<EOF …)"` may hold any quotes. */
function withoutDocuments(text: string): string {
  const lines = text.split("\n");
  const lastAt = new Map(lines.map((line, at) => [line.trim(), at]));
  let end: string | undefined;
  return lines.filter((line, at) => {
    if (end) {
      if (line.trim() === end) end = undefined;
      return false;
    }
    const word = DOCUMENT.exec(line)?.[1];
    if (word && lastAt.get(word)! > at) end = word;
    return true;
  }).join("\n");
}

function withoutPrefixes(words: string[]): string[] {
  if (words[0] === "command" && /^-v$/i.test(words[1])) return words;
  const program = words.findIndex((word, at) =>
    !PREFIXES.test(word) &&
    !(at > 0 && (/^[-\d]/.test(word) || PREFIX_OPTION.test(words[at - 1])))
  );
  return program < 0 ? [] : words.slice(program);
}

/** The programs that print or write their operands, and their options that take a value. */
const FILE_PROGRAMS: [program: RegExp, takesValue: RegExp][] = [
  [/^(?:cat|less|more|type|tee)$/, /^$/],
  [/^(?:head|tail)$/, /^(?:-[nc]|--lines|--bytes)$/],
  [/^sed$/, /^(?:-[nE]*[ef]|--expression|--file)$/],
  [/^nl$/, /^-[bnsvw]$/],
  [/^bat$/, /^(?:-[lr]|--language|--line-range|--style)$/],
  [/^(?:gc|get-content)$/, /^-(?:TotalCount|Head|Tail|Encoding)$/i],
];

/** The files that a line prints, redirects or edits in place. A search reads none. */
export function filesUsedBy(line: string): FileUse[] {
  return parse(line).flatMap(({ words, redirected, folders }) =>
    [...operandsOf(words), ...redirected].map((use) => ({ ...use, folders }))
  ).filter(({ path, folders }) =>
    path && ![path, ...folders].some((part) => /\$|^-$|^\/dev\//.test(part))
  );
}

function operandsOf([path = "", ...args]: string[]): Command["redirected"] {
  const program = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const takesValue = FILE_PROGRAMS.find(([name]) => name.test(program))?.[1];
  if (!takesValue) return [];
  const operands = args.filter((arg, at) =>
    /^[^-+]/.test(arg) && !takesValue.test(args[at - 1] ?? "-")
  );
  const isSed = program === "sed";
  if (isSed && !args.some((arg) => takesValue.test(arg))) operands.shift();
  const edits = program === "tee" ||
    (isSed && args.some((arg) => /^(?:-[nE]*i|--in-place)/.test(arg)));
  return operands.map((path) => ({ kind: edits ? "edit" : "read", path }));
}

/** The files that a patch for `apply_patch` adds, changes, moves or deletes. */
export function filesInPatch(patch: string): string[] {
  const headers = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;
  return [...patch.matchAll(headers)].map(([, path]) => path.trim());
}
