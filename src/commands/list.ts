import { textEntry } from "../catalogue/layout.ts";
import { render } from "../catalogue/render.ts";
import { dirname, shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { directories } from "../project/directories.ts";
import { SCAN_FLAGS } from "../project/flags.ts";
import { type Survey, survey } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { toJson } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { byteLength, estimateTokens } from "../text/size.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";
import { printTable, type Row } from "./terminal/table.ts";

export default command({
  operands: "[DIR…]",
  summary: "Show each skill, its source and its cost per turn",
  example: "list --recursive .",
  flags: { ...SCAN_FLAGS, ...TEXT_OR_JSON },
  run(operands, { recursive, format }) {
    const dirs = directories(operands);
    const found = survey(dirs, recursive);
    const { skills, diagnostics } = found;
    if (format === "json") write("stdout", toJson({ skills, diagnostics }));
    else if (skills.length > 0) printSkills(found);
    const code = noteDiagnostics(diagnostics, dirs);
    if (skills.length === 0 && code === 0) {
      note("No skills found. Looked for NAME/SKILL.md in:");
      for (const { path } of dirs) note(`  ${path}`);
      note(
        '"skillcat new NAME" starts one; "skillcat doctor" finds near misses.',
      );
    }
    return code;
  },
});

function printSkills(found: Survey): void {
  const { skills, shadowed } = found;
  printTable([
    { title: "NAME" },
    { title: "BYTES", kind: "number" },
    { title: "~TOKENS", kind: "number" },
    { title: "SOURCE", kind: "path" },
    { title: "DESCRIPTION" },
  ], [
    ...skills.map((skill) => row(skill, skill.hidden ? "hidden" : undefined)),
    ...shadowed.map((skill) => row(skill, "shadowed")),
  ]);

  const hidden = skills.filter((skill) => skill.hidden).length;
  const bytes = byteLength(render(found));
  const counts = [
    plural(skills.length - hidden, "skill"),
    hidden && `${hidden} hidden`,
    shadowed.length && `${shadowed.length} shadowed`,
  ].filter(Boolean);
  print(`\nTotal: ${counts.join(", ")}`, "bold");
  print(`Per turn: ${bytes} bytes, about ${estimateTokens(bytes)} tokens`);
}

function row(skill: Skill, status?: "hidden" | "shadowed"): Row {
  const bytes = byteLength(textEntry(skill, skill.description));
  return {
    cells: [
      skill.name,
      status ? "-" : String(bytes),
      status ? "-" : String(estimateTokens(bytes)),
      shortPath(dirname(dirname(skill.path))),
      (status ? `(${status}) ` : "") +
      (skill.description || "(no description)"),
    ],
    style: status && "dim",
  };
}
