// Answers "why is my catalogue, or my skill, not there?". Runs nothing.
import {
  fit,
  type FitOptions,
  type RenderOptions,
  visible,
} from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import {
  type Harness,
  HARNESS_NAMES,
  type HarnessName,
} from "../harnesses/harness.ts";
import { DEFAULT_BUDGET, prepare } from "../hook/injection.ts";
import { shortPath } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { reasonOf } from "../host/runtime.ts";
import { expand } from "../project/globs.ts";
import { HarnessView } from "../project/harness_view.ts";
import {
  SETTING_NAMES,
  type SettingName,
  settingOf,
} from "../project/options.ts";
import {
  findSkills,
  openProject,
  type Project,
  type ScanOptions,
} from "../project/project.ts";
import { SETTINGS_FILE } from "../project/settings_file.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { nearMisses } from "../skills/near_misses.ts";
import { readIfThere } from "../skills/read.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { type Directory, walk } from "../skills/walk.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { rejection } from "./advice.ts";
import { findHook, type Hook, settingsPath } from "./settings.ts";

export interface Finding {
  /** `bad` needs fixing. */
  mark: "good" | "note" | "bad";
  text: string;
  details?: string[];
}

type Checkup = Record<
  "Settings" | "Directories" | "Skills" | "Hooks",
  Finding[]
>;

export function checkUp(
  given: string[],
  flags: ScanOptions & RenderOptions,
): Checkup {
  const broken: Error[] = [];
  const project = openProject(given, flags, {
    onBroken: (error) => broken.push(error),
  });
  const { dirs, settings: { recursive } } = project;
  const options = { ...flags, ...project.settings };
  const found = findSkills(project);
  const misses = nearMisses(dirs, walk(dirs, recursive), recursive);
  const shown = visible(found.skills);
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
    ...named('Left out by "include" or "exclude"', found.excluded).map((
      text,
    ): Finding => ({ mark: "note", text })),
    ...HARNESS_NAMES.flatMap((name) =>
      switchedOff(HARNESSES[name], project, shown)
    ),
  ];
  const cut = cuts(found, {
    ...options,
    budget: options.budget ?? DEFAULT_BUDGET,
  });
  if (cut.length > 0) {
    Skills.push({ mark: "note", text: cut[0], details: cut.slice(1) });
  }
  return {
    Settings: describeSettings(project, broken),
    Directories: dirs.map((dir) => describeDirectory(dir, found.skills)),
    Skills,
    Hooks: HARNESS_NAMES.flatMap((name) => checkHarness(name, shown)),
  };
}

function describeSettings(project: Project, broken: Error[]): Finding[] {
  const { settings, sources, root, file } = project;
  const sourceOf = (name: SettingName) => {
    const source = sources[name];
    return source ? source.name || "the command line" : "default";
  };
  const values = SETTING_NAMES.map((name) => {
    const { key, default: usual } = settingOf(name);
    return `${key}: ${JSON.stringify(settings[name] ?? usual) ?? "none"} (${
      sourceOf(name)
    })`;
  });
  const idle = (sources.dirs?.kind === "project" ? settings.dirs! : []).filter((
    glob,
  ) => expand(glob, root).length === 0);
  return [
    ...broken.map(({ message }): Finding => ({
      mark: "bad",
      text: message,
      details: ["Commands stop on this, and hooks go on without the file."],
    })),
    {
      mark: file ? "good" : "note",
      text: file ?? `No ${SETTINGS_FILE}; the project's root is ${root}`,
      details: values,
    },
    ...idle.map((glob): Finding => ({
      mark: "note",
      text: `${quote(glob)} in "dirs" matches no folder`,
    })),
  ];
}

function switchedOff(
  harness: Harness,
  project: Project,
  skills: Skill[],
): Finding[] {
  const view = new HarnessView(harness, project);
  const off = skills.flatMap((skill): Finding | [] => {
    const why = view.whyOff(skill);
    return why
      ? {
        mark: "note",
        text: `${skill.name} is off in ${harness.title}: ${why}`,
      }
      : [];
  });
  return [...off, ...view.diagnostics.map(fromDiagnostic)];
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
function cuts(catalogue: Catalogue, options: FitOptions): string[] {
  const { cut } = fit(catalogue, options);
  if (!cut) return [];
  const skills = visible(catalogue.skills);
  return [
    `A budget of ${options.budget} bytes cuts the catalogue. A prompt brings back the skills that fit it; "pinned: true" under metadata keeps one.`,
    ...named("Left out", skills.filter((skill) => !cut.has(skill))),
    ...named(
      "Name only",
      skills.filter((s) => summaryOf(s) && cut.get(s) === ""),
    ),
    ...named(
      "Shortened",
      skills.filter((s) => (cut.get(s) || summaryOf(s)) !== summaryOf(s)),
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
      const text = path && readIfThere(path);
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
  const { catalogue, options } = prepare(harness, hook.args, { onBroken() {} });
  const listed = new Set(
    visible(catalogue.skills).map((skill) => skill.name),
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
      ...options.budget === DEFAULT_BUDGET ? [] : cuts(catalogue, options),
      ...[project, always].flatMap((step) =>
        step ? `If it does not run: ${step}` : []
      ),
    ],
  };
}
