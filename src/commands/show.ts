import { basename, dirname } from "../host/paths.ts";
import { SCAN_FLAGS } from "../project/options.ts";
import { findSkills, openProject } from "../project/project.ts";
import { readSkill } from "../skills/contents.ts";
import { didYouMean } from "../text/did_you_mean.ts";
import { quote } from "../text/escape.ts";
import { command } from "./command.ts";
import { noteDiagnostics, print } from "./terminal/output.ts";

export default command({
  operands: "NAME [DIR…]",
  summary: "Print a skill's body and the paths of its files",
  example: "show writing-skills",
  flags: SCAN_FLAGS,
  run([name, ...dirs], values) {
    const { skills, excluded, diagnostics } = findSkills(
      openProject(dirs, values),
    );
    const skill = skills.find((skill) => skill.name === name) ??
      skills.find(({ path }) => basename(dirname(path)) === name);
    if (!skill && excluded.some((skill) => skill.name === name)) {
      throw new Error(
        `${
          quote(name)
        } is left out by "include" or "exclude"; --no-settings shows it`,
      );
    }
    if (!skill) {
      noteDiagnostics(diagnostics, []);
      const names = skills.map((skill) => skill.name);
      throw new Error(
        `No skill is named ${quote(name)}${didYouMean(name, names)}`,
      );
    }
    noteDiagnostics(diagnostics.filter(({ path }) => path === skill.path), []);
    const { body, references, scripts } = readSkill(skill);
    print(`${body}\n`);
    print(`Skill: ${skill.path}`, "dim");
    for (const path of references) print(`Reference: ${path}`, "dim");
    for (const path of scripts) print(`Script: ${path}`, "dim");
    return 0;
  },
});
