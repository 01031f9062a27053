// Finds the commands that an agent's shell line runs, and the files that a line or a
// patch uses. It expands nothing and runs nothing.
import {
  programName,
  skipToProgram,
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

interface TracedCommand {
  /** Its own words, and then those of each command that it may run. */
  wordLists: string[][];
  redirected: Omit<FileUse, "folders">[];
  folders: string[];
}

const POSIX_SHELL = /^(?:ba|z|da)?sh$/;
const MAX_NESTING = 3;
/** No real line changes folder this often, and the limit keeps the time linear. */
const MAX_FOLDER_CHANGES = 32;

/** Lists the words of each command that a line runs. `sudo ls` gives both `sudo ls` and `ls`. */
export function commandsRunBy(line: string): string[][] {
  return traceCommands(splitShell(line)).flatMap(({ wordLists }) => wordLists);
}

/** Lists the commands in order, including those of `sh -c`, and tracks each `cd`. */
function traceCommands(
  steps: Step[],
  folders: string[] = [],
  nesting = 0,
): TracedCommand[] {
  return steps.flatMap((step) => {
    if (Array.isArray(step)) return traceCommands(step, folders, nesting);
    const words = skipToProgram(step.words);
    const wordLists = withInnerCommands(words);
    const script = nesting < MAX_NESTING &&
      wordLists.map(findInlineScript).find(Boolean);
    const inner = script
      ? traceCommands(splitShell(script), folders, nesting + 1)
      : [];
    const redirected = step.redirects
      .filter(({ operator }) => /^(?:<|>[>|]?)$/.test(operator))
      .map(({ operator, target }) => ({
        kind: operator === "<" ? "read" as const : "edit" as const,
        path: target,
      }));
    const command = { wordLists, redirected, folders };
    const changesFolder = words[0] === "cd" || words[0] === "pushd";
    if (changesFolder && folders.length < MAX_FOLDER_CHANGES) {
      folders = [...folders, words[1] ? words.at(-1)! : "~"];
    }
    return [command, ...inner];
  });
}

/** Returns the line that a command such as `sh -c LINE` runs. */
function findInlineScript(words: string[]): string | undefined {
  if (!POSIX_SHELL.test(programName(words[0]))) return undefined;
  const flag = words.findIndex((word) => /^-[a-z]{0,3}c$/.test(word));
  return flag > 0 ? words[flag + 1] : undefined;
}

interface FileProgram {
  name: RegExp;
  /** Its options that take a value. */
  takesValue?: RegExp;
  /** Its first operand is a script, unless one of these options gives that. */
  givesScript?: RegExp;
  /** It writes its files, either always or with this option. Otherwise it prints them. */
  writes?: true | RegExp;
  /** Only its last operand counts, as the target of `cp` does. */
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

/** Lists the files that a line prints or writes, but not those that it searches. A path may contain a variable. */
export function filesNamedBy(line: string): FileUse[] {
  const commands = traceCommands(splitShell(line));
  return commands.flatMap(({ wordLists, redirected, folders }) =>
    [...wordLists.flatMap(findFileOperands), ...redirected]
      .filter(({ path }) => path && !path.startsWith("/dev/"))
      .map(({ kind, path }) => ({
        kind,
        path: replaceKnownVariables(path),
        folders: folders.map(replaceKnownVariables),
      }))
  );
}

/** Like {@linkcode filesNamedBy}, but leaves out paths that depend on a variable or on `cd -`. */
export function filesUsedBy(line: string): FileUse[] {
  return filesNamedBy(line).filter(({ path, folders }) =>
    ![path, ...folders].some((part) => /\$|^-$/.test(part))
  );
}

/** Replaces `$HOME` at the start of a path with `~`, and `$PWD` with `.`. */
function replaceKnownVariables(path: string): string {
  return path.replace(/^\$(?:HOME|\{HOME\}|env:USERPROFILE)(?![^\\/])/, "~")
    .replace(/^\$(?:PWD|\{PWD\})(?![^\\/])/, ".");
}

function findFileOperands(
  [word, ...args]: string[],
): TracedCommand["redirected"] {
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

/** Lists the files that a patch for `apply_patch` adds, changes, moves or deletes. */
export function filesInPatch(patch: string): string[] {
  const headers = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;
  return [...patch.matchAll(headers)].map(([, path]) => path.trim());
}
