// Every skill that a model can meet, who tells it of each, and at what cost.
import { textEntry } from "../catalogue/layout.ts";
import { fit, type FitOptions, visible } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import { load } from "../hook/load.ts";
import type { HookOptions } from "../hook/read_call.ts";
import { absolute } from "../host/paths.ts";
import type { SkillsDirectory } from "../project/directories.ts";
import { type Native, twinIn } from "../project/harness_view.ts";
import { locate } from "../project/place.ts";
import { findSkills, type Project } from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";
import { findSetups, optionsOf } from "../setup/find.ts";

export interface Item {
  skill: Skill;
  listedBy: "skillcat" | "harness" | "both" | "none";
  /** Why skillcat, or anyone, does not list it. */
  why?: string;
  /** Of its line in the catalogue, as that is sent. */
  bytes: number;
}

export interface Inventory {
  harness?: Harness;
  dirs: SkillsDirectory[];
  items: Item[];
  diagnostics: Diagnostic[];
  /** How many skills `include` and `exclude` leave out of `items`. */
  excluded: number;
  /** The size of the catalogue as it is sent, and before any cut. */
  bytes: number;
  whole: number;
}

export function inventoryOf(project: Project): Inventory {
  const found = findSkills(project);
  const { costOf, ...sizes } = measure(found, project.settings);
  const items = found.skills.map((skill): Item =>
    skill.hidden
      ? unlisted(skill, "hidden")
      : { skill, listedBy: "skillcat", bytes: costOf(skill) }
  );
  return {
    dirs: project.dirs,
    items: [
      ...items,
      ...found.shadowed.map((skill) => unlisted(skill, "shadowed")),
    ],
    diagnostics: found.diagnostics,
    excluded: found.excluded.length,
    ...sizes,
  };
}

/** As the installed hook sees it, unless directories are named. */
export function inventoryFor(
  harness: Harness,
  dirs: string[],
  flags: HookOptions,
): Inventory {
  const [setup] = dirs.length > 0
    ? []
    : findSetups(harness, locate(absolute(".")));
  const { project, view, found, catalogue, options } = load(harness, {
    ...setup ? optionsOf(setup) : { dirs },
    ...flags,
  });
  const { costOf, ...sizes } = measure(catalogue, options);
  const natives = view.natives();
  const twinOf = twinIn(natives);
  const sent = new Set(visible(catalogue.skills));
  const ours = [...found.skills, ...found.excluded];
  const twins = new Set(ours.map(twinOf));

  function itemOf(skill: Skill, native?: Native): Item {
    const isNative = native && !native.off && native.listing !== "absent";
    if (sent.has(skill)) {
      return {
        skill,
        listedBy: isNative ? "both" : "skillcat",
        bytes: costOf(skill),
      };
    }
    if (isNative) return { skill, listedBy: "harness", bytes: 0 };
    const off = view.whyOff(skill) ?? native?.off;
    if (off) return unlisted(skill, `off: ${off}`);
    if (skill.hidden) return unlisted(skill, "hidden");
    return unlisted(
      skill,
      found.excluded.includes(skill)
        ? "excluded"
        : `held back by ${harness.title}`,
    );
  }

  const copies = new Set(found.copies.map(({ path }) => path));
  const theirs = natives.filter((native) =>
    !twins.has(native) && !copies.has(native.skill.path)
  );
  const paths = new Set(natives.map(({ skill }) => skill.path));
  return {
    harness,
    dirs: project.dirs,
    items: [
      ...ours.map((skill) => itemOf(skill, twinOf(skill))),
      ...theirs.map((native) => itemOf(native.skill, native)),
      ...found.shadowed.filter(({ path }) => !paths.has(path)).map((skill) =>
        unlisted(skill, "shadowed")
      ),
    ],
    diagnostics: catalogue.diagnostics,
    excluded: 0,
    ...sizes,
  };
}

function unlisted(skill: Skill, why: string): Item {
  return { skill, listedBy: "none", why, bytes: 0 };
}

function measure(
  catalogue: Catalogue,
  options: FitOptions,
): { bytes: number; whole: number; costOf(skill: Skill): number } {
  const { text, cut } = fit(catalogue, options);
  return {
    bytes: byteLength(text),
    whole: byteLength(fit(catalogue, { ...options, budget: undefined }).text),
    costOf(skill) {
      const kept = cut ? cut.get(skill) : summaryOf(skill);
      return kept === undefined ? 0 : byteLength(textEntry(skill, kept));
    },
  };
}
