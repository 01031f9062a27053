// Triggers that can never fire, or fire on anything.
import { NATIVE_DIRS } from "../../harnesses/all.ts";
import { resolve } from "../../host/paths.ts";
import { isOnlyGrammar } from "../../triggers/matching/phrases.ts";
import { locate } from "../../project/place.ts";
import {
  findSkills,
  openProject,
  type Project,
} from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { scanDirectories } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { readTriggers, type Triggers } from "../../skills/triggers.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { lineCounter } from "../../text/lines.ts";
import { onceEach } from "../../text/once_each.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import type { LintContext } from "../parsed_skill.ts";
import type { Finding } from "../rule.ts";
import { checkGlob } from "./dead_globs.ts";
import { scanRule } from "./discovery.ts";

export const TRIGGERS: BuiltIn[] = [{
  ...scanRule("trigger-invalid"),
  reason:
    "A trigger that is malformed, or past a limit, never points at the skill.",
  bad: 'paths: "src/[z-a]*.go"',
  good: 'paths: "src/**/*.{go,mod}, Makefile"',
  check({ front }) {
    const findings: Finding[] = [];
    readTriggers(front, (message, line) =>
      findings.push({
        line,
        message,
        hint: "Write a list of short texts, or one text with commas.",
      }));
    return findings;
  },
}, {
  id: "trigger-skill-missing",
  severity: "warning",
  reason:
    "Triggers in the project's skillcat.json do nothing once their skill is renamed or removed. A plugin's skill, such as kit:review, is not checked, as each user has other plugins.",
  bad: "(skillcat.json has triggers for deplyo)",
  good: "(skillcat.json has triggers for deploy)",
  checkProject: inSettings((name, _, demands) => [{
    subject: name,
    cited: name,
    message: `There are triggers for ${
      quote(name)
    }, but the project has no such skill${
      didYouMean(name, settingsTriggers(demands)!.names)
    }`,
    hint:
      "Correct the name or remove the entry. A personal skill's triggers belong in your own settings.",
  }], true),
}, {
  id: "trigger-files-missing",
  severity: "warning",
  reason:
    "A glob that matches no file of the project is mistyped or out of date. Not checked: files that git ignores, and the own globs of a skill that is published, installed or personal. Put a glob for files that are yet to be written into the baseline.",
  bad: 'paths: "db/migrations/**" (the project has only migrations/)',
  good: 'paths: "migrations/**"',
  check({ globs, graph, path, folder, text }) {
    if (!globs || graph.ownerOf(path) !== "project") return [];
    // Outside git, the globs start in the project that lint runs in.
    const own = locate(folder).root;
    const root = own === folder ? graph.top : own;
    return globs.flatMap((glob) => {
      const finding = checkGlob(glob, true, root, graph);
      return finding ? { ...finding, line: lineInSkill(text, glob) } : [];
    });
  },
  checkProject: inSettings((_, { files = [] }, { project, graph }) =>
    files.map((glob) => checkGlob(glob, false, project.root, graph))
  ),
}, {
  id: "trigger-phrase-vague",
  severity: "warning",
  reason:
    "A phrase of nothing but words of grammar fires on requests about anything.",
  bad: "triggers: can you do this",
  good: "triggers: cut a release",
  check: ({ triggers, text }) =>
    (triggers?.phrases ?? []).filter(isOnlyGrammar).map((phrase) => ({
      ...vaguePhrase(phrase),
      line: lineInSkill(text, phrase),
    })),
  checkProject: inSettings((_, { phrases = [] }) =>
    phrases.filter(isOnlyGrammar).map(vaguePhrase)
  ),
}];

function vaguePhrase(phrase: string): FixableFinding {
  return {
    subject: phrase,
    message: `The phrase ${quote(phrase)} has no word but those of grammar`,
    hint: "Add a word that names the work, or remove the phrase.",
  };
}

/** Where the last of the pieces starts. Each is looked for after the one before. */
function offsetOf(text: string, pieces: string[]): number {
  return pieces.reduce(
    (from, piece) => Math.max(from, text.indexOf(piece, from)),
    0,
  );
}

function offsetInSkill(text: string, trigger: string): number {
  const key = /\b(?:triggers|paths|globs)["']?:/.exec(text)?.[0] ?? "";
  return offsetOf(text, [key, trigger]);
}

function lineInSkill(text: string, trigger: string): number {
  return lineCounter(text)(offsetInSkill(text, trigger));
}

function offsetInSettings(text: string, keys: string[]): number {
  return offsetOf(text, ["triggers", ...keys].map((key) => quote(key)));
}

/** Where a skill's glob is declared; undefined if that is in the user's own settings. */
export function placeOfGlob(
  { sources: { triggers: source } }: Project,
  { name, path, globs }: Skill,
  glob: string,
): { path: string; line: number; basis: string; start: number } | undefined {
  const isInSkill = globs?.includes(glob);
  if (!isInSkill && source?.kind !== "project") return undefined;
  const file = isInSkill ? path : source!.name;
  const basis = readText(file);
  const start = isInSkill
    ? offsetInSkill(basis, glob)
    : offsetInSettings(basis, [name, glob]) + 1;
  return { path: file, line: lineCounter(basis)(start), basis, start };
}

/** The settings' file, and the project's skills. Undefined when the run has only a part of those. */
export const settingsTriggers = onceEach(({ project, graph }: LintContext) => {
  const { sources, root, cwd } = project;
  if (sources.triggers?.kind !== "project") return undefined;
  const whole = findSkills(openProject(undefined, { cwd }, { isShared: true }));
  const paths = new Set(graph.skills.map(({ path }) => path));
  if (!whole.skills.every(({ path }) => paths.has(path))) return undefined;
  const dirs = NATIVE_DIRS.map((dir) => ({
    path: resolve(root, dir),
    isNamed: false,
  }));
  const natives = scanDirectories(dirs, { recursive: true }).skills;
  const all = [...graph.skills, ...whole.excluded, ...natives];
  return { path: sources.triggers.name, names: all.map(({ name }) => name) };
});

/** Makes a check of each entry in the settings, or with `isAbsent` of each whose skill is not there. */
function inSettings(
  check: (
    name: string,
    triggers: Triggers,
    demands: LintContext,
  ) => (FixableFinding | undefined)[],
  isAbsent = false,
): BuiltIn["checkProject"] {
  return (demands) => {
    const { path, names } = settingsTriggers(demands) ?? {};
    if (!path) return [];
    const text = readText(path);
    const lineAt = lineCounter(text);
    const found = Object.entries(demands.project.settings.triggers!)
      .filter(([name]) =>
        isAbsent !== (name.includes(":") || names!.includes(name))
      )
      .flatMap(([name, triggers]) =>
        check(name, triggers, demands).flatMap((finding) =>
          finding
            ? { finding, at: offsetInSettings(text, [name, finding.subject!]) }
            : []
        )
      );
    return found.sort((a, b) => a.at - b.at).map(({ finding, at }) => ({
      ...finding,
      path,
      line: lineAt(at),
    }));
  };
}
