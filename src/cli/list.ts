import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import { openProject } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { inventoryFor, inventoryOf, type Listing } from "./list_inventory.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { markdownTable, printableLine, toJson } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { estimateTokens } from "../text/size.ts";
import { command } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";
import { printTable } from "./terminal/table.ts";

export default command({
  operands: "[DIR…]",
  summary: "Show each skill, its source and its cost",
  example: "list --harness codex",
  flags: {
    harness: {
      value: HARNESS_NAMES,
      help: "Show all that this harness's model can meet",
    },
    format: { value: ["text", "json", "markdown"], help: "Default: text" },
    ...flagsFor("budget", "skipNative"),
    ...SCAN_FLAGS,
  },
  run(operands, { harness, format = "text", ...values }) {
    const inventory = harness
      ? inventoryFor(HARNESSES[harness], operands, values)
      : inventoryOf(withPublished(openProject(operands, values)));
    const { items, diagnostics, dirs } = inventory;
    if (format === "json") {
      write(
        "stdout",
        toJson(asJson(inventory, !harness && operands.length > 0)),
      );
    } else if (items.length > 0) {
      (format === "text" ? printText : printMarkdown)(inventory);
    }
    const code = noteDiagnostics(diagnostics, dirs);
    const unread = items.filter(({ skill }) =>
      dirs.some(({ path, origin }) =>
        origin === "published" && path === skill.dir
      )
    );
    if (unread.length > 0) {
      note(
        `Hooks miss ${unread.length} of these, which only a search of the repository finds; "skillcat doctor" says what to set.`,
      );
    }
    if (items.length === 0 && code === 0) {
      note("No skills found. Looked for NAME/SKILL.md in:");
      for (const { path } of dirs) note(`  ${printableLine(path)}`);
      note(
        '"skillcat new NAME" starts one; "skillcat doctor" finds near misses.',
      );
    }
    return code;
  },
});

/** With `isScan`, the skills are as `scan` gives them: their directories were named. */
function asJson(listing: Listing, isScan: boolean): object {
  const { items, diagnostics, bytes, harness, payers } = listing;
  const listed = items.filter(({ why }) => harness || why !== "shadowed");
  return {
    skills: listed.map(({ skill, source, listedBy, why }) =>
      isScan ? skill : { ...skill, source, listedBy, why }
    ),
    diagnostics,
    costs: {
      bytes,
      tokens: estimateTokens(bytes),
      paid: payers.every(({ paid }) => paid === "once") ? "once" : "per-turn",
      skills: listed.map(({ skill: { name }, bytes }) => ({
        name,
        bytes,
        tokens: estimateTokens(bytes),
      })),
    },
  };
}

function printText(listing: Listing): void {
  const { items, excluded } = listing;
  const hasListers = showsWhoLists(listing);
  printTable(
    [
      { title: "NAME" },
      ...hasListers ? [{ title: "LISTED BY", kind: "whole" } as const] : [],
      { title: "BYTES", kind: "number" },
      { title: "~TOKENS", kind: "number" },
      { title: "SOURCE", kind: "path" },
      { title: "DESCRIPTION" },
    ],
    items.map(({ skill, source, listedBy, why, bytes }) => ({
      cells: [
        skill.name,
        ...hasListers ? [listedBy] : [],
        String(bytes || "-"),
        String(estimateTokens(bytes) || "-"),
        shortSource(source, skill),
        (why ? `(${why}) ` : "") + (summaryOf(skill) || "(no description)"),
      ],
      style: listedBy === "none" ? "dim" : undefined,
    })),
  );

  const unlisted = items.filter(({ listedBy }) => listedBy === "none");
  const reasons = unlisted.map(({ why }) => why!.split(":")[0]);
  const counts = [
    plural(items.length - unlisted.length, "skill"),
    ...groupBy(reasons, String).map((same) => `${same.length} ${same[0]}`),
    ...excluded > 0 ? [`${excluded} excluded`] : [],
  ];
  print(`\nTotal: ${printableLine(counts.join(", "))}`, "bold");
  printCost(listing);
}

/** Needless where skillcat alone lists them all. */
function showsWhoLists({ harness, items }: Listing): boolean {
  return Boolean(harness) ||
    items.some(({ listedBy }) => listedBy === "harness");
}

function shortSource(source: string, { path }: Skill): string {
  return path.startsWith(source) ? shortPath(source) : source;
}

function printCost(
  { harness, bytes, whole, payers, spare = 0 }: Listing,
): void {
  const size = (bytes: number) =>
    `${bytes} bytes, about ${estimateTokens(bytes)} tokens`;
  const total = size(bytes) + (whole > bytes ? `, cut from ${whole}` : "");
  const groups = groupBy(payers, ({ paid }) => paid);
  for (const group of groups) {
    const isOnce = group[0].paid === "once";
    if (harness) {
      const often = isOnce ? "once per conversation" : "on each turn";
      print(`The hook sends ${harness.title}: ${total}, ${often}`);
      continue;
    }
    const titles = new Set(group.map(({ harness }) => harness?.title));
    const where = groups.length > 1 ? ` in ${[...titles].join(", ")}` : "";
    print(`${isOnce ? "Once per conversation" : "Per turn"}${where}: ${total}`);
  }
  if (spare > 0) print(`skipNative would save ${size(spare)}.`);
  if (!harness && bytes > DEFAULT_BUDGET) {
    print(
      "Most hooks cut that to a budget; --harness NAME shows what one sends.",
    );
  }
}

function printMarkdown(listing: Listing): void {
  const hasListers = showsWhoLists(listing);
  const more = hasListers ? ["Listed by", "Source"] : [];
  const shown = listing.items.filter(({ why }) => why !== "shadowed");
  const rows = shown.map(({ skill, source, listedBy, why }) => [
    skill.name,
    summaryOf(skill),
    ...hasListers
      ? [why ? `${listedBy} (${why})` : listedBy, shortSource(source, skill)]
      : [],
  ]);
  print(markdownTable(["Skill", "Description", ...more], rows));
}
