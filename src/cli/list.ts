import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { renderTextEntry } from "../catalogue/layout.ts";
import {
  type BudgetOptions,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { loadHookContext } from "../hook/load.ts";
import type { HookOptions } from "../hook/read_call.ts";
import { canReportLoss } from "../hook/recall.ts";
import { absolute, shortPath } from "../host/paths.ts";
import type { SkillsDirectory } from "../project/directories.ts";
import {
  type NativeSkill,
  nativeSkillFinder,
} from "../project/harness_view.ts";
import { describeSkillSource, takeInventory } from "../project/inventory.ts";
import { locateProject } from "../project/place.ts";
import { hasNamedDirs, openProject, type Project } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { findSetups, readSetupOptions } from "../setup/setups.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { escapeLineForTerminal, markdownTable } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { byteLength, estimateTokens } from "../text/size.ts";
import { defineCommand } from "./command.ts";
import { print, printJson, printNote, reportDiagnostics } from "./output.ts";
import { printTable } from "./table.ts";

interface SkillRow {
  skill: Skill;
  /** The plugin that the skill comes with. */
  plugin?: string;
  listedBy: "skillcat" | "harness" | "both" | "none";
  /** Why nobody lists the skill, such as "hidden". */
  reason?: string;
  /** What switched the skill off, when the reason is "off". */
  off?: string;
  /** The size of its line in the catalogue that is sent. */
  bytes?: number;
}

/** Whether a hook sends the catalogue once per conversation, or on each turn. */
interface Frequency {
  isOnce: boolean;
  harness?: Harness;
}

interface SkillListing {
  harness?: Harness;
  dirs: SkillsDirectory[];
  rows: SkillRow[];
  diagnostics: Diagnostic[];
  /** How many skills `include` and `exclude` leave out of `rows`. */
  excluded?: number;
  /** The size of the catalogue that is sent. */
  bytes: number;
  uncutBytes: number;
  /** The bytes that `skipNative` would save in this harness. */
  savableBytes?: number;
  frequencies: Frequency[];
}

export default defineCommand({
  operands: "[DIR…]",
  summary: "List each skill with its source and its size in tokens",
  example: "list --harness codex",
  flags: {
    harness: {
      value: HARNESS_NAMES,
      help: "Show the skills as the model sees them in this harness",
    },
    format: { value: ["text", "json", "markdown"], help: "Default: text" },
    ...pickSettingFlags("budget", "skipNative"),
    ...SCAN_FLAGS,
  },
  run(operands, { harness, format = "text", ...values }) {
    const listing = harness
      ? listHarnessSkills(HARNESSES[harness], operands, values)
      : listProjectSkills(withPublished(openProject(operands, values)));
    const { rows, diagnostics, dirs } = listing;
    if (format === "json") printListingJson(listing, operands.length > 0);
    else if (rows.length > 0 && format === "text") printListingTable(listing);
    else if (rows.length > 0) printListingMarkdown(listing);

    const code = reportDiagnostics(diagnostics, dirs);
    const published = dirs.filter(({ origin }) => origin === "published");
    const missed = rows.filter(({ skill }) =>
      published.some(({ path }) => path === skill.dir)
    );
    if (missed.length > 0) {
      printNote(
        `Hooks miss ${missed.length} of these, because hooks do not search the repository. "skillcat doctor" says what to set.`,
      );
    }
    if (rows.length === 0 && code === 0) {
      printNote("No skills found. Looked for NAME/SKILL.md in:");
      for (const { path } of dirs) {
        printNote(`  ${escapeLineForTerminal(path)}`);
      }
      printNote(
        '"skillcat new NAME" creates a skill; "skillcat doctor" finds misplaced ones.',
      );
    }
    return code;
  },
});

function listProjectSkills(project: Project): SkillListing {
  const { found, natives } = takeInventory(project);
  const { measureLine, ...sizes } = measureCatalogue(found, project.settings);
  const rows = found.skills.map((skill): SkillRow => {
    if (skill.hidden) return { skill, listedBy: "none", reason: "hidden" };
    return { skill, listedBy: "skillcat", bytes: measureLine(skill) };
  });
  for (const { skill, plugin, off } of natives) {
    const row: SkillRow = { skill, plugin, listedBy: "none" };
    if (off) rows.push({ ...row, reason: "off", off });
    else if (skill.hidden) rows.push({ ...row, reason: "hidden" });
    else rows.push({ ...row, listedBy: "harness" });
  }
  return {
    dirs: project.dirs,
    rows: [...rows, ...found.shadowed.map(toShadowedRow)],
    diagnostics: found.diagnostics,
    excluded: found.excluded.length,
    ...sizes,
    frequencies: findFrequencies(project),
  };
}

/** Uses the options of the installed hook, unless directories are named. */
function listHarnessSkills(
  harness: Harness,
  dirs: string[],
  flags: HookOptions,
): SkillListing {
  let hookOptions: HookOptions = { dirs };
  if (dirs.length === 0) {
    const [setup] = findSetups(harness, locateProject(absolute(".")));
    if (setup) hookOptions = readSetupOptions(setup);
  }
  const context = loadHookContext(harness, { ...hookOptions, ...flags });
  const { view, found, catalogue, options } = context;
  const { measureLine, ...sizes } = measureCatalogue(catalogue, options);
  const sent = new Set(visibleSkills(catalogue.skills));

  function toRow(skill: Skill, native?: NativeSkill): SkillRow {
    const row: SkillRow = { skill, plugin: native?.plugin, listedBy: "none" };
    const harnessLists = native && !native.off && native.listing !== "absent";
    if (sent.has(skill)) {
      const listedBy = harnessLists ? "both" : "skillcat";
      return { ...row, listedBy, bytes: measureLine(skill) };
    }
    if (harnessLists) return { ...row, listedBy: "harness" };
    const off = view.whyOff(skill) ?? native?.off;
    if (off) return { ...row, reason: "off", off };
    if (skill.hidden) return { ...row, reason: "hidden" };
    if (found.excluded.includes(skill)) return { ...row, reason: "excluded" };
    return { ...row, reason: `held back by ${harness.title}` };
  }

  const natives = view.natives();
  const findNative = nativeSkillFinder(natives);
  const projectSkills = [...found.skills, ...found.excluded];
  const matched = new Set(projectSkills.map(findNative));
  const copyPaths = new Set(found.copies.map(({ path }) => path));
  const harnessOnly = natives.filter((native) =>
    !matched.has(native) && !copyPaths.has(native.skill.path)
  );
  const nativePaths = new Set(natives.map(({ skill }) => skill.path));
  const shadowed = found.shadowed.filter(({ path }) => !nativePaths.has(path));
  const skills = catalogue.skills.filter((skill) => !view.describes(skill));
  const withSkipNative = measureCatalogue({ ...catalogue, skills }, options);
  return {
    harness,
    dirs: context.project.dirs,
    rows: [
      ...projectSkills.map((skill) => toRow(skill, findNative(skill))),
      ...harnessOnly.map((native) => toRow(native.skill, native)),
      ...shadowed.map(toShadowedRow),
    ],
    diagnostics: catalogue.diagnostics,
    ...sizes,
    savableBytes: sizes.bytes - withSkipNative.bytes,
    frequencies: [toFrequency(harness, options.onChange)],
  };
}

function toShadowedRow(skill: Skill): SkillRow {
  return { skill, listedBy: "none", reason: "shadowed" };
}

function measureCatalogue(catalogue: Catalogue, options: BudgetOptions) {
  const { text, cut } = renderWithinBudget(catalogue, options);
  const uncut = renderWithinBudget(catalogue, {
    ...options,
    budget: undefined,
  });
  return {
    bytes: byteLength(text),
    uncutBytes: byteLength(uncut.text),
    measureLine(skill: Skill): number {
      const kept = cut ? cut.get(skill) : getFullDescription(skill);
      return kept === undefined ? 0 : byteLength(renderTextEntry(skill, kept));
    },
  };
}

/** Gives one frequency for each set-up. With no set-up, the settings decide. */
function findFrequencies(project: Project): Frequency[] {
  const { onChange } = project.settings;
  const harnesses = hasNamedDirs(project) ? [] : Object.values(HARNESSES);
  const frequencies: Frequency[] = [];
  for (const harness of harnesses) {
    for (const setup of findSetups(harness, project)) {
      try {
        const own = readSetupOptions(setup);
        const isOnChange = own.onChange ?? onChange ?? own.defaults?.onChange;
        frequencies.push(toFrequency(harness, isOnChange));
      } catch {
        // A hook with a wrong flag sends nothing. `doctor` reports it.
      }
    }
  }
  return frequencies.length > 0 ? frequencies : [{ isOnce: Boolean(onChange) }];
}

function toFrequency(harness: Harness, onChange = false): Frequency {
  if (!harness.keepsEveryInjection) return { harness, isOnce: true };
  return { harness, isOnce: onChange && canReportLoss(harness) };
}

function formatReason({ reason, off }: SkillRow): string | undefined {
  return off ? `${reason}: ${off}` : reason;
}

function formatSource(row: SkillRow): string {
  const source = describeSkillSource(row);
  return row.skill.path.startsWith(source) ? shortPath(source) : source;
}

/** The column is left out where only skillcat lists skills. */
function needsListedBy({ harness, rows }: SkillListing): boolean {
  return Boolean(harness) || rows.some((row) => row.listedBy === "harness");
}

function printListingJson(listing: SkillListing, hasDirs: boolean): void {
  const { diagnostics, bytes, harness, frequencies } = listing;
  const rows = listing.rows.filter((row) =>
    harness || row.reason !== "shadowed"
  );
  const skills = rows.map((row) => {
    const { skill, listedBy } = row;
    // For named directories, the skills are exactly what `scan` returns.
    if (hasDirs && !harness) return skill;
    return {
      ...skill,
      source: describeSkillSource(row),
      listedBy,
      why: formatReason(row),
    };
  });
  const costs = {
    bytes,
    tokens: estimateTokens(bytes),
    paid: frequencies.every(({ isOnce }) => isOnce) ? "once" : "per-turn",
    skills: rows.map(({ skill, bytes = 0 }) => (
      { name: skill.name, bytes, tokens: estimateTokens(bytes) }
    )),
  };
  printJson({ skills, diagnostics, costs });
}

function printListingMarkdown(listing: SkillListing): void {
  const columns = needsListedBy(listing) ? 4 : 2;
  const titles = ["Skill", "Description", "Listed by", "Source"];
  const rows = listing.rows.filter(({ reason }) => reason !== "shadowed");
  const cells = rows.map((row) => {
    const { skill, listedBy, reason } = row;
    const lister = reason ? `${listedBy} (${formatReason(row)})` : listedBy;
    const all = [
      skill.name,
      getFullDescription(skill),
      lister,
      formatSource(row),
    ];
    return all.slice(0, columns);
  });
  print(markdownTable(titles.slice(0, columns), cells));
}

function printListingTable(listing: SkillListing): void {
  const { rows, excluded } = listing;
  const isHidden = !needsListedBy(listing);
  printTable(rows, [
    { title: "NAME", cell: (row) => row.skill.name },
    {
      title: "LISTED BY",
      kind: "whole",
      isHidden,
      cell: (row) => row.listedBy,
    },
    { title: "BYTES", kind: "number", cell: (row) => row.bytes || "-" },
    {
      title: "~TOKENS",
      kind: "number",
      cell: ({ bytes = 0 }) => estimateTokens(bytes) || "-",
    },
    { title: "SOURCE", kind: "path", cell: formatSource },
    {
      title: "DESCRIPTION",
      cell(row) {
        const text = getFullDescription(row.skill) || "(no description)";
        return row.reason ? `(${formatReason(row)}) ${text}` : text;
      },
    },
  ], (row) => row.reason ? "dim" : undefined);

  const reasons = rows.flatMap(({ reason }) => reason ?? []);
  const counts = [plural(rows.length - reasons.length, "skill")];
  for (const same of groupBy(reasons, String)) {
    counts.push(`${same.length} ${same[0]}`);
  }
  if (excluded) counts.push(`${excluded} excluded`);
  print(`\nTotal: ${counts.join(", ")}`, "bold");
  printCost(listing);
}

function printCost(listing: SkillListing): void {
  const { harness, bytes, uncutBytes, savableBytes = 0, frequencies } = listing;
  const formatSize = (bytes: number) =>
    `${bytes} bytes, about ${estimateTokens(bytes)} tokens`;
  let size = formatSize(bytes);
  if (uncutBytes > bytes) size += `, cut from ${uncutBytes}`;
  if (harness) {
    const when = frequencies[0].isOnce
      ? "once per conversation"
      : "on each turn";
    print(`The hook sends ${harness.title}: ${size}, ${when}`);
    if (savableBytes > 0) {
      print(`skipNative would save ${formatSize(savableBytes)}.`);
    }
    return;
  }
  const groups = groupBy(frequencies, ({ isOnce }) => String(isOnce));
  for (const group of groups) {
    const when = group[0].isOnce ? "Once per conversation" : "Per turn";
    const titles = new Set(group.map(({ harness }) => harness?.title));
    const where = groups.length > 1 ? ` in ${[...titles].join(", ")}` : "";
    print(`${when}${where}: ${size}`);
  }
  if (bytes > DEFAULT_BUDGET) {
    print(
      "Most hooks cut that to a budget; --harness NAME shows what one sends.",
    );
  }
}
