import { DEFAULT_BUDGET } from "../catalogue/budget.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { dirname, shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { flagsFor, SCAN_FLAGS } from "../settings/options.ts";
import { openProject } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { type Inventory, inventoryFor, inventoryOf } from "./list_inventory.ts";
import { summaryOf } from "../skills/skill.ts";
import { markdownTable, printableLine, toJson } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { plural } from "../text/plural.ts";
import { estimateTokens } from "../text/size.ts";
import { command } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";
import { printTable } from "./terminal/table.ts";

export default command({
  operands: "[DIR…]",
  summary: "Show each skill, its source and its cost per turn",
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
    if (format === "json") write("stdout", toJson(asJson(inventory)));
    else if (items.length > 0) {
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

function asJson({ items, diagnostics, bytes, harness }: Inventory): object {
  const listed = items.filter(({ why }) => harness || why !== "shadowed");
  return {
    skills: listed.map(({ skill, listedBy, why }) =>
      harness ? { ...skill, listedBy, why } : skill
    ),
    diagnostics,
    costs: {
      bytes,
      tokens: estimateTokens(bytes),
      skills: listed.map(({ skill: { name }, bytes }) => ({
        name,
        bytes,
        tokens: estimateTokens(bytes),
      })),
    },
  };
}

function printText(
  { items, excluded, bytes, whole, harness }: Inventory,
): void {
  printTable(
    [
      { title: "NAME" },
      ...harness ? [{ title: "LISTED BY", kind: "whole" } as const] : [],
      { title: "BYTES", kind: "number" },
      { title: "~TOKENS", kind: "number" },
      { title: "SOURCE", kind: "path" },
      { title: "DESCRIPTION" },
    ],
    items.map(({ skill, listedBy, why, bytes }) => ({
      cells: [
        skill.name,
        ...harness ? [listedBy] : [],
        String(bytes || "-"),
        String(estimateTokens(bytes) || "-"),
        shortPath(dirname(dirname(skill.path))),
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
  const label = harness ? `The hook sends ${harness.title}` : "Per turn";
  const size = `${bytes} bytes, about ${estimateTokens(bytes)} tokens`;
  print(`${label}: ${size}${whole > bytes ? `, cut from ${whole}` : ""}`);
  if (!harness && bytes > DEFAULT_BUDGET) {
    print(
      "Most hooks cut that to a budget; --harness NAME shows what one sends.",
    );
  }
}

function printMarkdown({ items, harness }: Inventory): void {
  const titles = ["Skill", "Description", ...harness ? ["Listed by"] : []];
  const shown = items.filter(({ why }) => why !== "shadowed");
  const rows = shown.map(({ skill, listedBy, why }) => [
    skill.name,
    summaryOf(skill),
    ...harness ? [why ? `${listedBy} (${why})` : listedBy] : [],
  ]);
  print(markdownTable(titles, rows));
}
