// Triggers that can never fire, or fire on anything.
import { NATIVE_DIRS } from "../../harnesses/all.ts";
import { resolve } from "../../host/paths.ts";
import { isOnlyGrammar } from "../../match/phrases.ts";
import {
  findSkills,
  openProject,
  type Project,
} from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { survey } from "../../skills/scan.ts";
import type { Skill } from "../../skills/skill.ts";
import { readTriggers } from "../../skills/triggers.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { lineCounter } from "../../text/lines.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import type { Graph } from "../graph/graph.ts";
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
}, {
  id: "trigger-files-missing",
  severity: "warning",
  reason:
    "A glob that matches no file of the project is mistyped or out of date. Not checked: files that git ignores, and the own globs of a skill that is published, installed or personal. Put a glob for files that are yet to be written into the baseline.",
  bad: 'paths: "db/migrations/**" (the project has only migrations/)',
  good: 'paths: "migrations/**"',
  check({ globs, graph, path, folder, text }) {
    if (!globs || graph.ownerOf(path) !== "project") return [];
    const root = graph.projectOf(folder);
    return globs.flatMap((glob) => {
      const finding = checkGlob(glob, true, root, graph);
      return finding ? { ...finding, line: lineInSkill(text, glob) } : [];
    });
  },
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

function lineInSkill(text: string, trigger: string): number {
  const key = /\b(?:triggers|paths|globs)["']?:/.exec(text)?.[0] ?? "";
  return lineCounter(text)(offsetOf(text, [key, trigger]));
}

function offsetInSettings(text: string, keys: string[]): number {
  return offsetOf(text, ["triggers", ...keys].map((key) => quote(key)));
}

/** Where a skill's glob is declared; undefined if that is in the user's own settings. */
export function placeOfGlob(
  { sources: { triggers: source } }: Project,
  { name, path, globs }: Skill,
  glob: string,
): { path: string; line: number } | undefined {
  if (globs?.includes(glob)) {
    return { path, line: lineInSkill(readText(path), glob) };
  }
  if (source?.kind !== "project") return undefined;
  const text = readText(source.name);
  const line = lineCounter(text)(offsetInSettings(text, [name, glob]));
  return { path: source.name, line };
}

/** Checks the triggers in the project's settings. Undefined when the run has only a part of the project's skills. */
export function checkSettingsTriggers(
  { settings, sources, root, cwd }: Project,
  graph: Graph,
): LintDiagnostic[] | undefined {
  const checked = graph.skills;
  if (sources.triggers?.kind !== "project") return undefined;
  const whole = findSkills(openProject(undefined, { cwd }, { isShared: true }));
  const paths = new Set(checked.map(({ path }) => path));
  if (!whole.skills.every(({ path }) => paths.has(path))) return undefined;

  const natives = survey(
    NATIVE_DIRS.map((dir) => ({
      path: resolve(root, dir),
      isNamed: false,
    })),
    { recursive: true },
  );
  const names = [...checked, ...whole.excluded, ...natives.skills].map((
    { name },
  ) => name);
  const path = sources.triggers.name;
  const text = readText(path);
  const found: { rule: string; finding: FixableFinding; at: number }[] = [];
  for (const [name, entry] of Object.entries(settings.triggers!)) {
    const add = (rule: string, finding?: FixableFinding, ...keys: string[]) =>
      finding &&
      found.push({
        rule,
        finding,
        at: offsetInSettings(text, [name, ...keys]),
      });
    if (!name.includes(":") && !names.includes(name)) {
      add("trigger-skill-missing", missingSkill(name, names));
      continue;
    }
    for (const glob of entry.files ?? []) {
      add("trigger-files-missing", checkGlob(glob, false, root, graph), glob);
    }
    for (const phrase of entry.phrases?.filter(isOnlyGrammar) ?? []) {
      add("trigger-phrase-vague", vaguePhrase(phrase), phrase);
    }
  }
  const lineAt = lineCounter(text);
  return found.sort((a, b) => a.at - b.at).map(({ rule, finding, at }) => ({
    rule,
    severity: "warning",
    path,
    line: lineAt(at),
    ...finding,
  }));
}

function missingSkill(name: string, names: string[]): FixableFinding {
  return {
    subject: name,
    message: `There are triggers for ${
      quote(name)
    }, but the project has no such skill${didYouMean(name, names)}`,
    hint:
      "Correct the name or remove the entry. A personal skill's triggers belong in your own settings.",
  };
}
