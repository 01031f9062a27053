// What an agent's shell line or patch plainly does. Expands and runs nothing.
import {
  fromProgram,
  programName,
  withInnerCommands,
} from "./command_words.ts";
import { splitShell, type Step } from "./shell_syntax.ts";

/** A file, as the line names it. */
export interface FileUse {
  kind: "read" | "edit";
  path: string;
  /** Where each `cd` before it went, in order. */
  folders: string[];
}

interface Command {
  /** Its words, and those of each command that it may run. */
  readings: string[][];
  redirected: Omit<FileUse, "folders">[];
  folders: string[];
}

const SHELL = /^(?:ba|z|da)?sh$/;
const MAX_NESTING = 3;
/** More than any real line has. It keeps the time linear. */
const MAX_FOLDERS = 32;

/** The words of each command that a line runs, from the program on. One behind a runner comes again. */
export function commandsRunBy(line: string): string[][] {
  return follow(splitShell(line)).flatMap(({ readings }) => readings);
}

function follow(steps: Step[], folders: string[] = [], nesting = 0): Command[] {
  return steps.flatMap((step) => {
    if (Array.isArray(step)) return follow(step, folders, nesting);
    const words = fromProgram(step.words);
    const readings = withInnerCommands(words);
    const script = nesting < MAX_NESTING &&
      readings.map(scriptIn).find(Boolean);
    const inner = script
      ? follow(splitShell(script), folders, nesting + 1)
      : [];
    const redirected = step.redirects
      .filter(({ operator }) => /^(?:<|>[>|]?)$/.test(operator))
      .map(({ operator, target }) => ({
        kind: operator === "<" ? "read" as const : "edit" as const,
        path: target,
      }));
    const command = { readings, redirected, folders };
    if (/^(?:cd|pushd)$/.test(words[0]) && folders.length < MAX_FOLDERS) {
      folders = [...folders, words[1] ? words.at(-1)! : "~"];
    }
    return [command, ...inner];
  });
}

/** The line that `sh -c` is given. */
function scriptIn(words: string[]): string | undefined {
  if (!SHELL.test(programName(words[0]))) return undefined;
  const flag = words.findIndex((word) => /^-[a-z]{0,3}c$/.test(word));
  return flag > 0 ? words[flag + 1] : undefined;
}

interface FileProgram {
  name: RegExp;
  /** Its options that take a value. */
  takesValue?: RegExp;
  /** Its first operand is a script, unless one of these options gives that. */
  givesScript?: RegExp;
  /** It writes the files always, or with this option. Otherwise it prints them. */
  writes?: true | RegExp;
  /** It uses only the last operand in that way. */
  isLastOnly?: true;
}

const FILE_PROGRAMS: FileProgram[] = [
  { name: /^(?:g?cat|less|more|type)$/ },
  { name: /^g?(?:head|tail)$/, takesValue: /^(?:-[nc]|--lines|--bytes)$/ },
  { name: /^nl$/, takesValue: /^-[bnsvw]$/ },
  {
    name: /^bat(?:cat)?$/,
    takesValue: /^(?:-[lr]|--language|--line-range|--style)$/,
  },
  {
    name: /^(?:gc|get-content)$/,
    takesValue: /^-(?:TotalCount|Head|Tail|Encoding)$/i,
  },
  { name: /^g?awk$/, takesValue: /^-[Fv]$/, givesScript: /^-f$/ },
  {
    name: /^g?sed$/,
    givesScript: /^(?:-[nE]*[ef]|--expression|--file)$/,
    writes: /^(?:-[nEr]*i|--in-place)/,
  },
  { name: /^perl$/, givesScript: /^-\w*[eE]$/, writes: /^-[\dlnpw]*i/ },
  { name: /^(?:tee|touch)$/, writes: true },
  { name: /^(?:cp|mv)$/, writes: true, isLastOnly: true },
];

/** The files that a line prints or writes. A search reads none. A path may have a variable in it. */
export function filesNamedBy(line: string): FileUse[] {
  return follow(splitShell(line)).flatMap(({ readings, redirected, folders }) =>
    [...readings.flatMap(operandsOf), ...redirected]
      .filter(({ path }) => path && !/^\/dev\//.test(path))
      .map(({ kind, path }) => ({
        kind,
        path: withKnownFolders(path),
        folders: folders.map(withKnownFolders),
      }))
  );
}

/** Like {@linkcode filesNamedBy}, without those whose place the line does not tell. */
export function filesUsedBy(line: string): FileUse[] {
  return filesNamedBy(line).filter(({ path, folders }) =>
    ![path, ...folders].some((part) => /\$|^-$/.test(part))
  );
}

function withKnownFolders(path: string): string {
  return path.replace(/^\$(?:HOME|\{HOME\}|env:USERPROFILE)(?![^\\/])/, "~")
    .replace(/^\$(?:PWD|\{PWD\})(?![^\\/])/, ".");
}

function operandsOf([word, ...args]: string[]): Command["redirected"] {
  const called = programName(word).toLowerCase();
  const program = FILE_PROGRAMS.find(({ name }) => name.test(called));
  if (!program) return [];
  const { takesValue, givesScript, writes, isLastOnly } = program;
  const hasOption = (option: RegExp) => args.some((arg) => option.test(arg));
  const isValue = (at: number) =>
    at > 0 &&
    [takesValue, givesScript].some((option) => option?.test(args[at - 1]));
  const operands = args.filter((arg, at) => /^[^-+]/.test(arg) && !isValue(at));
  if (givesScript && !hasOption(givesScript)) operands.shift();
  const isEdit = writes === true || (writes && hasOption(writes));
  return operands.slice(isLastOnly ? -1 : 0)
    .map((path) => ({ kind: isEdit ? "edit" : "read", path }));
}

/** The files that a patch for `apply_patch` adds, changes, moves or deletes. */
export function filesInPatch(patch: string): string[] {
  const headers = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;
  return [...patch.matchAll(headers)].map(([, path]) => path.trim());
}
