// Rules for triggers that can never fire, or that fire on anything.
import { NATIVE_DIRS } from "../../harnesses/all.ts";
import { child, isInside, relative, resolve } from "../../host/paths.ts";
import { tryStat } from "../../host/read.ts";
import { locateProject } from "../../project/place.ts";
import {
  findSkills,
  openProject,
  type Project,
} from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { scanDirectories } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { readTriggers, type Triggers } from "../../skills/triggers.ts";
import { IGNORED_FOLDERS } from "../../skills/walk.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { globProblem } from "../../text/glob.ts";
import { lineCounter } from "../../text/lines.ts";
import { memoiseByObject } from "../../text/memoise.ts";
import {
  createTriggerGlobTest,
  findFixedText,
  isNegatedGlob,
} from "../../triggers/matching/files.ts";
import { isOnlyGrammar } from "../../triggers/matching/phrases.ts";
import { type BuiltInRule, type RuleFinding, scanRule } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";
import type { LintContext } from "../parsed_skill.ts";

export const TRIGGER_RULES: BuiltInRule[] = [{
  ...scanRule("trigger-invalid"),
  reason: "A malformed or over-limit trigger never fires.",
  bad: 'paths: "src/[z-a]*.go"',
  good: 'paths: "src/**/*.{go,mod}, Makefile"',
  check({ front }) {
    const hint = "Write a list of short texts, or one text with commas.";
    const found: RuleFinding[] = [];
    readTriggers(front, (message, line) => found.push({ line, message, hint }));
    return found;
  },
}, {
  id: "trigger-skill-missing",
  severity: "warning",
  reason:
    "The project's skillcat.json has triggers for a missing skill. Plugin skills like kit:review pass, since users' plugins differ.",
  bad: "(skillcat.json has triggers for deplyo)",
  good: "(skillcat.json has triggers for deploy)",
  checkProject: (context) =>
    checkTriggerSettings(context, ({ name, hasSkill }) => {
      if (hasSkill) return [];
      const suggestion = didYouMean(name, findTriggerSettings(context)!.names);
      return [{
        subject: name,
        cited: name,
        message: `There are triggers for ${
          quote(name)
        }, but the project has no such skill${suggestion}`,
        hint:
          "Correct the name or remove the entry. A personal skill's triggers belong in your own settings.",
      }];
    }),
}, {
  id: "trigger-files-missing",
  severity: "warning",
  reason:
    "A glob that matches no project file is mistyped or outdated. Git-ignored files pass, as do published, installed and personal skills' own globs. Put globs for future files in the baseline.",
  bad: 'paths: "db/migrations/**" (the project has only migrations/)',
  good: 'paths: "migrations/**"',
  check({ globs, graph, path, folder, text }) {
    if (!globs || graph.getOwner(path) !== "project") return [];
    // Outside git, the globs start in the project that lint runs in.
    const own = locateProject(folder).root;
    const root = own === folder ? graph.top : own;
    const found = globs.flatMap((glob) => checkGlob(glob, true, root, graph));
    return addSkillLines(found, text);
  },
  checkProject: (context) =>
    checkTriggerSettings(context, ({ files = [], hasSkill }) => {
      if (!hasSkill) return [];
      const { project: { root }, graph } = context;
      return files.flatMap((glob) => checkGlob(glob, false, root, graph));
    }),
}, {
  id: "trigger-phrase-vague",
  severity: "warning",
  reason: "A phrase of only filler words fires on anything.",
  bad: "triggers: can you do this",
  good: "triggers: cut a release",
  check: ({ triggers, text }) =>
    addSkillLines(findVaguePhrases(triggers?.phrases), text),
  checkProject: (context) =>
    checkTriggerSettings(
      context,
      ({ phrases, hasSkill }) => hasSkill ? findVaguePhrases(phrases) : [],
    ),
}];

function findVaguePhrases(phrases: string[] = []): RuleFinding[] {
  return phrases.filter(isOnlyGrammar).map((phrase) => ({
    subject: phrase,
    message: `The phrase ${quote(phrase)} has only filler words`,
    hint: "Add a word that names the work, or remove the phrase.",
  }));
}

/** The most times that a run may try a glob on a file, so that a cloned project cannot stall it. */
const MAX_GLOB_TRIES = 2_000_000;
/** Looking for a glob's plain text in a path costs about this share of a try. */
const TEXT_SEARCH_COST = 1 / 50;

/** Reports a glob that matches no file. `isInSkill` says that it is from front matter, and not from the settings. */
function checkGlob(
  glob: string,
  isInSkill: boolean,
  root: string,
  graph: Graph,
): RuleFinding[] {
  if (isNegatedGlob(glob) || globProblem([glob])) return [];
  const tree = graph.once(`tree ${root}`, () => listGlobTargets(root, graph));
  if (tree.holdsOnlySkills) return [];
  const { files } = tree;
  const theGlob = `The glob ${quote(glob)}`;
  if (!files || tree.tries > MAX_GLOB_TRIES) {
    return [{
      subject: glob,
      severity: "info",
      message:
        `${theGlob} was not checked, as the project has too many files or globs`,
      hint: 'Try it with "skillcat suggest --file PATH".',
    }];
  }
  const matchesFile = (glob: string, isInSkill = false) => {
    const text = findFixedText(glob);
    const likely = files.filter((file) => file.includes(text));
    const at = likely.findIndex(createTriggerGlobTest(glob, isInSkill));
    tree.tries += TEXT_SEARCH_COST * files.length +
      (at < 0 ? likely.length : at);
    return at >= 0;
  };
  if (matchesFile(glob, isInSkill)) return [];
  // A made-up path that fits the glob shows whether its files could be ignored or not checked out.
  const sample = glob.replace(/^\.?\/|\*\*\//g, "").replace(/\*+/g, "x");
  if (graph.getWorkTree(root).mayExistElsewhere(resolve(root, sample))) {
    return [];
  }
  if (sample.split("/").some((name) => IGNORED_FOLDERS.includes(name))) {
    return [];
  }
  const meant = [`**/${glob}`, `${glob}/**`].find((one) => matchesFile(one));
  return [{
    subject: glob,
    cited: glob,
    message: `${theGlob} matches no file of the project`,
    hint: meant
      ? `Write ${quote(meant)}, which does.`
      : "Correct it or remove it. A glob starts at the project's root.",
  }];
}

/** `files` is undefined when there are too many to list. `tries` counts the work done on them. */
function listGlobTargets(root: string, graph: Graph) {
  const paths = graph.listFilesBelow(root);
  const isInSkills = (path: string) =>
    graph.skills.some(({ dir }) => isInside(path, dir));
  // Outside git, a folder with nothing but skills is not the project that the globs are for.
  const holdsOnlySkills = !tryStat(child(root, ".git")) &&
    paths?.every(isInSkills);
  const all = paths && [...paths, ...graph.getWorkTree(root).skippedFiles()];
  const files = all?.map((path) => relative(root, path));
  return { holdsOnlySkills, files, tries: 0 };
}

/** Returns the offset of the last piece. Each piece is looked for from the one before it. */
function findPiecesInOrder(text: string, pieces: string[]): number {
  let offset = 0;
  for (const piece of pieces) {
    offset = Math.max(offset, text.indexOf(piece, offset));
  }
  return offset;
}

function findTriggerInSkill(text: string, trigger: string): number {
  const key = /\b(?:triggers|paths|globs)["']?:/.exec(text)?.[0] ?? "";
  return findPiecesInOrder(text, [key, trigger]);
}

function findTriggerInSettings(text: string, name: string, trigger: string) {
  const pieces = ["triggers", name, trigger].map((piece) => quote(piece));
  return findPiecesInOrder(text, pieces);
}

/** Puts each finding on the line of the trigger that is its subject. */
function addSkillLines(found: RuleFinding[], text: string) {
  return found.map((one) => {
    const line = lineCounter(text)(findTriggerInSkill(text, one.subject!));
    return { ...one, line };
  });
}

/** Returns where a skill's glob is declared, or undefined if that is in the user's own settings. */
export function locateGlob(
  { sources: { triggers: source } }: Project,
  { name, path, globs }: Skill,
  glob: string,
): { path: string; line: number; basis: string; start: number } | undefined {
  const isInSkill = globs?.includes(glob);
  if (!isInSkill && source?.kind !== "project") return undefined;
  const file = isInSkill ? path : source!.name;
  const basis = readText(file);
  const start = isInSkill
    ? findTriggerInSkill(basis, glob)
    : findTriggerInSettings(basis, name, glob) + 1;
  return { path: file, line: lineCounter(basis)(start), basis, start };
}

/**
 * Returns the project's file of trigger settings, and the skill names that it may use.
 * Undefined if there is none, or if the run covers only some of the project's skills.
 */
export const findTriggerSettings = memoiseByObject((context: LintContext) => {
  const { project: { sources, root, cwd }, graph } = context;
  if (sources.triggers?.kind !== "project") return undefined;
  const whole = findSkills(openProject(undefined, { cwd }, { isShared: true }));
  const linted = new Set(graph.skills.map(({ path }) => path));
  if (!whole.skills.every(({ path }) => linted.has(path))) return undefined;
  const dirs = NATIVE_DIRS
    .map((dir) => ({
      path: resolve(root, dir),
      isNamed: false,
      project: root,
    }));
  const natives = scanDirectories(dirs, { recursive: true }).skills;
  const all = [...graph.skills, ...whole.excluded, ...natives];
  return { path: sources.triggers.name, names: all.map(({ name }) => name) };
});

/** Runs `check` on each entry of the settings, and puts each finding on the line of its subject. */
function checkTriggerSettings(
  context: LintContext,
  check: (
    entry: Triggers & { name: string; hasSkill: boolean },
  ) => RuleFinding[],
): RuleFinding[] {
  const settings = findTriggerSettings(context);
  if (!settings) return [];
  const { path, names } = settings;
  const text = readText(path);
  const entries = Object.entries(context.project.settings.triggers!);
  const found = entries.flatMap(([name, triggers]) => {
    // Each user has other plugins, so a plugin's skill is taken to exist.
    const hasSkill = name.includes(":") || names.includes(name);
    return check({ ...triggers, name, hasSkill }).map((finding) => ({
      finding,
      offset: findTriggerInSettings(text, name, finding.subject!),
    }));
  });
  const toLine = lineCounter(text);
  return found.sort((a, b) => a.offset - b.offset)
    .map(({ finding, offset }) => ({ ...finding, path, line: toLine(offset) }));
}
