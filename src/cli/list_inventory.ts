// Every skill that a model can meet, who tells it of each, and at what cost.
import { textEntry } from "../catalogue/layout.ts";
import {
  type BudgetOptions,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import type { Harness } from "../harnesses/harness.ts";
import { load } from "../hook/load.ts";
import type { HookOptions } from "../hook/read_call.ts";
import { tellsOfLoss } from "../hook/recall.ts";
import { absolute } from "../host/paths.ts";
import type { SkillsDirectory } from "../project/directories.ts";
import { type Native, twinIn } from "../project/harness_view.ts";
import { sourceOf, takeInventory } from "../project/inventory.ts";
import { locate } from "../project/place.ts";
import { hasNamedDirs, type Project } from "../project/project.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { byteLength } from "../text/size.ts";
import { findSetups, optionsOf } from "../setup/setups.ts";

export interface Item {
  skill: Skill;
  /** Its directory, or the plugin that it comes with. */
  source: string;
  listedBy: "skillcat" | "harness" | "both" | "none";
  /** Why skillcat, or anyone, does not list it. */
  why?: string;
  /** Of its line in the catalogue, as that is sent. */
  bytes: number;
}

export interface Listing {
  harness?: Harness;
  dirs: SkillsDirectory[];
  items: Item[];
  diagnostics: Diagnostic[];
  /** How many skills `include` and `exclude` leave out of `items`. */
  excluded: number;
  /** The size of the catalogue as it is sent, and before any cut. */
  bytes: number;
  whole: number;
  /** How often a conversation pays for the catalogue, and in which harnesses. */
  payers: { paid: "once" | "per-turn"; harness?: Harness }[];
  /** For one harness: the bytes that `skipNative` would save. */
  spare?: number;
}

export function inventoryOf(project: Project): Listing {
  const { found, natives } = takeInventory(project);
  const { costOf, ...sizes } = measure(found, project.settings);
  const items = found.skills.map((skill): Item =>
    skill.hidden
      ? unlisted({ skill }, "hidden")
      : listed({ skill }, "skillcat", costOf(skill))
  );
  const nativeItems = natives.map((native) => {
    if (native.off) return unlisted(native, `off: ${native.off}`);
    return native.skill.hidden
      ? unlisted(native, "hidden")
      : listed(native, "harness", 0);
  });
  return {
    dirs: project.dirs,
    items: [
      ...items,
      ...nativeItems,
      ...found.shadowed.map((skill) => unlisted({ skill }, "shadowed")),
    ],
    diagnostics: found.diagnostics,
    excluded: found.excluded.length,
    ...sizes,
    payers: payersIn(project),
  };
}

/** Each set-up has its own options. With none, the settings decide. */
function payersIn(project: Project): Listing["payers"] {
  const { onChange } = project.settings;
  const harnesses = hasNamedDirs(project) ? [] : Object.values(HARNESSES);
  const payers = harnesses.flatMap((harness) =>
    findSetups(harness, project).flatMap((setup) => {
      try {
        const own = optionsOf(setup);
        return payer(
          harness,
          own.onChange ?? onChange ?? own.defaults?.onChange,
        );
      } catch {
        // A hook with a wrong flag sends nothing, as `doctor` says.
        return [];
      }
    })
  );
  return payers.length > 0
    ? payers
    : [{ paid: onChange ? "once" : "per-turn" }];
}

function payer(harness: Harness, onChange?: boolean): Listing["payers"][0] {
  const isOnce = !harness.keepsEveryInjection ||
    (onChange && tellsOfLoss(harness));
  return { harness, paid: isOnce ? "once" : "per-turn" };
}

/** As the installed hook sees it, unless directories are named. */
export function inventoryFor(
  harness: Harness,
  dirs: string[],
  flags: HookOptions,
): Listing {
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
  const sent = new Set(visibleSkills(catalogue.skills));
  const ours = [...found.skills, ...found.excluded];
  const twins = new Set(ours.map(twinOf));

  function itemOf(skill: Skill, native?: Native): Item {
    const isNative = native && !native.off && native.listing !== "absent";
    const origin = { skill, plugin: native?.plugin };
    if (sent.has(skill)) {
      return listed(origin, isNative ? "both" : "skillcat", costOf(skill));
    }
    if (isNative) return listed(origin, "harness", 0);
    const off = view.whyOff(skill) ?? native?.off;
    if (off) return unlisted(origin, `off: ${off}`);
    if (skill.hidden) return unlisted(origin, "hidden");
    if (found.excluded.includes(skill)) return unlisted(origin, "excluded");
    return unlisted(origin, `held back by ${harness.title}`);
  }

  const skills = catalogue.skills.filter((skill) => !view.describes(skill));
  const lean = measure({ ...catalogue, skills }, options);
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
        unlisted({ skill }, "shadowed")
      ),
    ],
    diagnostics: catalogue.diagnostics,
    excluded: 0,
    ...sizes,
    payers: [payer(harness, options.onChange)],
    spare: sizes.bytes - lean.bytes,
  };
}

type Origin = Pick<Native, "skill" | "plugin">;

function listed(
  origin: Origin,
  listedBy: Item["listedBy"],
  bytes: number,
): Item {
  return { skill: origin.skill, source: sourceOf(origin), listedBy, bytes };
}

function unlisted(origin: Origin, why: string): Item {
  return { ...listed(origin, "none", 0), why };
}

function measure(
  catalogue: Catalogue,
  options: BudgetOptions,
): { bytes: number; whole: number; costOf(skill: Skill): number } {
  const { text, cut } = renderWithinBudget(catalogue, options);
  return {
    bytes: byteLength(text),
    whole: byteLength(
      renderWithinBudget(catalogue, { ...options, budget: undefined }).text,
    ),
    costOf(skill) {
      const kept = cut ? cut.get(skill) : summaryOf(skill);
      return kept === undefined ? 0 : byteLength(textEntry(skill, kept));
    },
  };
}
