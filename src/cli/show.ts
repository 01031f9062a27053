import { basename, dirname } from "../host/paths.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { sourceOf, takeInventory } from "../project/inventory.ts";
import { openProject, packageOf } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import { readSkill } from "../skills/contents.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import type { Skill } from "../skills/skill.ts";
import { quote } from "../text/escape.ts";
import { command } from "./command.ts";
import { noteDiagnostics, print, printLine } from "./terminal/output.ts";

export default command({
  operands: "NAME [DIR…]",
  summary: "Print a skill's body, its files and its triggers",
  example: "show writing-skills",
  flags: SCAN_FLAGS,
  run([name, ...dirs], values) {
    const project = withPublished(openProject(dirs, values));
    const inventory = takeInventory(project);
    const { skills, shadowed, excluded, diagnostics } = inventory.found;
    const natives = [...inventory.natives, ...inventory.repeats];
    const all = [...skills, ...natives.map(({ skill }) => skill)];
    const isIt = (skill: Skill) => skill.name === name;
    const skill = skills.find(isIt) ??
      skills.find(({ path }) => basename(dirname(path)) === name) ??
      all.find(isIt) ??
      [...skills, ...shadowed].find((skill) =>
        `${basename(packageOf(skill))}:${skill.name}` === name
      );
    if (!skill && excluded.some(isIt)) {
      throw new Error(
        `${
          quote(name)
        } is left out by "include" or "exclude"; --no-settings shows it`,
      );
    }
    if (!skill) {
      noteDiagnostics(diagnostics, []);
      throw new Error(noSuchSkillMessage(name, all));
    }
    noteDiagnostics(diagnostics.filter(({ path }) => path === skill.path), []);
    const { body, references, scripts } = readSkill(skill);
    print(`${body}\n`);
    printLine(`Skill: ${skill.path}`, "dim");
    const native = natives.find((native) => native.skill === skill);
    printLine(`Source: ${sourceOf(native ?? { skill })}`, "dim");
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
