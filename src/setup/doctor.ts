// Answers "why is my catalogue, or my skill, not there?". Runs nothing.
import { fit, type RenderOptions, visible } from "../catalogue/render.ts";
import { HARNESS_NAMES, HARNESSES } from "../harnesses/all.ts";
import type { HarnessName } from "../harnesses/harness.ts";
import { prepare } from "../hook/injection.ts";
import { shortPath } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { directories } from "../project/directories.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { type Catalogue, survey } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { type Directory, walk } from "../skills/walk.ts";
import { plural } from "../text/plural.ts";
import { rejection } from "./advice.ts";
import { findHook, type Hook, readSettings, settingsPath } from "./settings.ts";

export interface Finding {
  /** `bad` needs fixing. */
  mark: "good" | "note" | "bad";
  text: string;
  details?: string[];
}

type Checkup = Record<"Directories" | "Skills" | "Hooks", Finding[]>;

export function checkUp(
  given: string[],
  options: RenderOptions & { recursive?: boolean },
): Checkup {
  const { recursive } = options;
  const dirs = directories(given);
  const found = survey(dirs, recursive);
  const misses = nearMisses(walk(dirs, recursive), recursive);
  const shown = visible(found.skills, options.exclude);
  const Skills: Finding[] = [
    shown.length > 0
      ? {
        mark: "good",
        text: `${plural(shown.length, "skill")} in the catalogue`,
      }
      : {
        mark: "bad",
        text: "No skill is in the catalogue, so a hook adds nothing",
        details: ['Start one with "skillcat new NAME".'],
      },
    ...[...found.diagnostics, ...misses].map(fromDiagnostic),
    ...found.skills.filter(({ hidden }) => hidden).map(({ name }): Finding => ({
      mark: "note",
      text: `${name} is hidden by its disable-model-invocation: true`,
    })),
  ];
  const cut = cuts(found, { ...options, budget: options.budget ?? 10_000 });
  if (cut.length > 0) {
    Skills.push({ mark: "note", text: cut[0], details: cut.slice(1) });
  }
  return {
    Directories: dirs.map((dir) => describeDirectory(dir, found.skills)),
    Skills,
    Hooks: HARNESS_NAMES.flatMap((name) => checkHarness(name, shown)),
  };
}

function describeDirectory({ path }: Directory, skills: Skill[]): Finding {
  const count = skills.filter(({ dir }) => dir === path).length;
  const state = stat(path) ? plural(count, "skill") : "not there";
  return { mark: count > 0 ? "good" : "note", text: `${path}: ${state}` };
}

function fromDiagnostic(diagnostic: Diagnostic): Finding {
  const { severity, path, line, message, hint } = diagnostic;
  return {
    mark: severity === "error" ? "bad" : "note",
    text: `${shortPath(path)}:${line}: ${message}`,
    details: [hint],
  };
}

/** What the budget takes from whom; nothing when all fits. */
function cuts(catalogue: Catalogue, options: RenderOptions): string[] {
  const { cut } = fit(catalogue, options);
  if (!cut) return [];
  const skills = visible(catalogue.skills, options.exclude);
  return [
    `A budget of ${options.budget} bytes cuts the catalogue. A prompt brings back the skills that fit it; "pinned: true" under metadata keeps one.`,
    ...named("Left out", skills.filter((skill) => !cut.has(skill))),
    ...named(
      "Name only",
      skills.filter((s) => s.description && cut.get(s) === ""),
    ),
    ...named(
      "Shortened",
      skills.filter((s) => (cut.get(s) || s.description) !== s.description),
    ),
  ];
}

function named(label: string, skills: Skill[]): string[] {
  const names = skills.map(({ name }) => name).join(", ");
  return names ? [`${label} (${skills.length}): ${names}`] : [];
}

function checkHarness(name: HarnessName, shown: Skill[]): Finding[] {
  const harness = HARNESSES[name];
  const paths = [true, false].map((isUser) => settingsPath(harness, isUser));
  const findings = [...new Set(paths)].flatMap((path): Finding | [] => {
    try {
      const text = path && readSettings(path);
      const hook = text && findHook(name, text);
      if (!hook) return [];
      const again = `Run "skillcat install ${name}${
        path === paths[0] ? " --user" : ""
      }" again, with the same options.`;
      const problems = [
        ...Object.entries({ runtime: hook.runner[0], script: hook.script })
          .filter(([, file]) => file && !stat(file))
          .map(([what, file]) => `Its ${what} is gone: ${file}. ${again}`),
        ...[rejection(harness, text) ?? []].flat(),
      ];
      const reach = checkReach(name, hook, shown);
      problems.push(...reach.problems);
      return {
        mark: problems.length > 0 ? "bad" : "good",
        text: `${name}: installed in ${path}`,
        details: [...problems, ...reach.notes],
      };
    } catch (error) {
      return { mark: "bad", text: `${name}: ${path}: ${reasonOf(error)}` };
    }
  });
  if (findings.filter(({ mark }) => mark === "good").length > 1) {
    findings.push({
      mark: "bad",
      text: `${name}: installed twice, so each prompt gets two catalogues`,
      details: [`Run "skillcat uninstall ${name}", with or without --user.`],
    });
  }
  return findings.length > 0
    ? findings
    : [{ mark: "note", text: `${name}: not installed` }];
}

/** How the hook's own arguments change what it lists. */
function checkReach(
  name: HarnessName,
  hook: Hook,
  shown: Skill[],
): { problems: string[]; notes: string[] } {
  const harness = HARNESSES[name];
  const { catalogue, options } = prepare(harness, hook.args);
  const listed = new Set(
    visible(catalogue.skills, options.exclude).map((skill) => skill.name),
  );
  const { project, always } = harness.steps;
  return {
    problems: catalogue.diagnostics
      .filter(({ rule }) => rule === "directory-missing")
      .map(({ path }) => `Its skills directory is gone: ${path}`),
    notes: [
      ...hook.args.length > 0 ? [`Arguments: ${hook.args.join(" ")}`] : [],
      ...named(
        "Not listed with these",
        shown.filter((s) => !listed.has(s.name)),
      ),
      ...options.budget === 10_000 ? [] : cuts(catalogue, options),
      ...[project, always].flatMap((step) =>
        step ? `If it does not run: ${step}` : []
      ),
    ],
  };
}
