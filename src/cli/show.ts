import { basename, dirname } from "../host/paths.ts";
import { describeSkillSource, takeInventory } from "../project/inventory.ts";
import { findPackageFolder, openProject } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { readSkill } from "../skills/contents.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { defineCommand } from "./command.ts";
import { print, printLine, reportDiagnostics } from "./output.ts";

export default defineCommand({
  operands: "NAME [DIR…]",
  summary: "Print a skill's body, its files and its triggers",
  example: "show writing-skills",
  flags: SCAN_FLAGS,
  run([name, ...dirs], values) {
    const inventory = takeInventory(withPublished(openProject(dirs, values)));
    const { skills, shadowed, excluded, diagnostics } = inventory.found;
    const natives = [...inventory.natives, ...inventory.repeats];
    const all = [...skills, ...natives.map(({ skill }) => skill)];
    const hasName = (skill: Skill) => skill.name === name;
    const hasFolderName = ({ path }: Skill) => basename(dirname(path)) === name;
    const hasPackageName = (skill: Skill) =>
      `${basename(findPackageFolder(skill))}:${skill.name}` === name;
    const skill = skills.find(hasName) ?? skills.find(hasFolderName) ??
      all.find(hasName) ?? [...skills, ...shadowed].find(hasPackageName);
    if (!skill && excluded.some(hasName)) {
      const why = 'is left out by "include" or "exclude"';
      throw new Error(`${quote(name)} ${why}, as a flag or in skillcat.json`);
    }
    if (!skill) {
      reportDiagnostics(diagnostics);
      throw new Error(noSuchSkillMessage(name, all));
    }

    reportDiagnostics(diagnostics.filter(({ path }) => path === skill.path));
    const { body, references, scripts } = readSkill(skill);
    print(`${body}\n`);
    printLine(`Skill: ${skill.path}`, "dim");
    const native = natives.find((native) => native.skill === skill);
    printLine(`Source: ${describeSkillSource(native ?? { skill })}`, "dim");
    if (native?.off) printLine(`Off: ${native.off}`, "dim");
    for (const path of references) printLine(`Reference: ${path}`, "dim");
    for (const path of scripts) printLine(`Script: ${path}`, "dim");
    for (const [key, value] of Object.entries(skill.triggers ?? {})) {
      const text = Array.isArray(value) ? value.map(quote).join(", ") : value;
      printLine(`Triggers, ${key}: ${text === "" ? "none" : text}`, "dim");
    }
    return 0;
  },
});
