// The library's `scan`, `render` and `createSkill`.
import { type RenderOptions, renderWithinBudget } from "../catalogue/render.ts";
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import { formatYamlText } from "../skills/front_matter/simple_yaml.ts";
import { type Catalogue, scanDirectories } from "../skills/scan.ts";
import { MAX_FIELD_LENGTH, nameProblem } from "../skills/specification.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/lines.ts";
import { countCodePoints } from "../text/size.ts";
import {
  findSkills,
  openProject,
  type ProjectOptions,
  type ScanOptions,
} from "./project.ts";
import { checkOptions, RENDER_FLAGS } from "./settings/options.ts";
import { directoryForNewSkill, skillsGuard } from "./writing.ts";

const RENDER_SETTINGS = ["budget", "lang", "header", "findWith"] as const;

/**
 * Reads the front matter of every skill in `dirs`, or else of those that apply
 * in the project. A bad skill is a diagnostic, never an exception; a broken
 * `skillcat.json` is a `RangeError`. On Deno without `--allow-env`, personal
 * directories are left out.
 *
 * ```ts
 * import { scan } from "skillcat";
 * for (const skill of scan(".agents/skills").skills) console.log(skill.name);
 * ```
 */
export function scan(
  dirs?: string | string[],
  options: ScanOptions = {},
): Catalogue {
  const project = openProject(dirs, options);
  const { skills, diagnostics } = findSkills(project);
  const { settings, sources } = project;
  const defaults = RENDER_SETTINGS
    .filter((name) => sources[name] && sources[name].kind !== "option")
    .map((name) => [name, settings[name]]);
  if (defaults.length === 0) return { skills, diagnostics };
  return { skills, diagnostics, defaults: Object.fromEntries(defaults) };
}

/**
 * Returns the text that goes into a prompt. The same catalogue always gives the
 * same bytes. Text and XML are `""` when there is nothing to list. Throws a
 * `RangeError` for an unknown format or language, and when the budget cannot
 * hold even the header and the last line.
 *
 * ```ts
 * import { render, scan } from "skillcat";
 * console.log(render(scan(".agents/skills"), { lang: "ru" }));
 * ```
 */
export function render(
  catalogue: Catalogue,
  options: RenderOptions = {},
): string {
  checkOptions(options, RENDER_FLAGS);
  const given = Object.entries(options)
    .filter(([, value]) => value !== undefined);
  const merged = { ...catalogue.defaults, ...Object.fromEntries(given) };
  return renderWithinBudget(catalogue, merged).text;
}

const SKILL_TEMPLATES = {
  en: {
    description: (topic: string) =>
      `How to work on ${topic}. Use for ${topic} tasks.`,
    body:
      "## Procedure\n\n1. Read the code and documents that the task touches before changing them.\n\n## Pitfalls",
  },
  ru: {
    description: (topic: string) =>
      `Как работать с темой «${topic}». Используй в задачах по ней.`,
    body:
      "## Порядок действий\n\n1. Прежде чем менять код и документы, которых касается задача, прочитай их.\n\n## Подводные камни",
  },
};

/** Where a new skill goes and what it says. */
export interface CreateOptions extends ProjectOptions {
  /** Default: the project's skills directory, or `.agents/skills`. */
  dir?: string;
  /** What the skill does and when to use it. Default: made from the name. */
  description?: string;
  /** The language of its template text. Default: `en`. */
  lang?: "en" | "ru";
}

/**
 * Creates a skill and returns the path of its `SKILL.md`. Throws a `RangeError`
 * for a name or description that the specification forbids, and an `Error`
 * when the skill exists.
 *
 * ```ts
 * import { createSkill } from "skillcat";
 * console.log(createSkill("deploy", { description: "Use to ship a release." }));
 * ```
 */
export function createSkill(name: string, options: CreateOptions = {}): string {
  const project = openProject(options.dir, options);
  const dir = directoryForNewSkill(project);
  const refusal = `Cannot create the skill ${quote(name)}`;
  const topic = name.replaceAll("-", " ");
  const template = SKILL_TEMPLATES[project.settings.lang ?? "en"];
  const description = oneLine(
    options.description ?? template.description(topic),
  );
  const problem = nameProblem(name);
  if (problem) throw new RangeError(`${refusal}: the name ${problem}`);
  if (
    !description || countCodePoints(description) > MAX_FIELD_LENGTH.description
  ) {
    throw new RangeError(
      `${refusal}: the description must have 1 to ${MAX_FIELD_LENGTH.description} characters`,
    );
  }

  const path = child(child(dir, name), SKILL_FILE);
  const findNamesake = () =>
    scanDirectories([{ path: dir, isNamed: false }]).skills
      .find((skill) => skill.name === name)?.path;
  const taken = stat(path) || linkTarget(path) ? path : findNamesake();
  if (taken) throw new Error(`${refusal}: it exists at ${taken}`);
  skillsGuard(project).write(
    path,
    `---
name: ${formatYamlText(name)}
description: ${formatYamlText(description)}
---

# ${topic[0].toUpperCase()}${topic.slice(1)}

${template.body}
`,
  );
  return path;
}
