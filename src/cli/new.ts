import { createSkill } from "../project/create_skill.ts";
import { flagsFor } from "../project/settings/options.ts";
import { command } from "./command.ts";
import { note, print } from "./terminal/output.ts";

export default command({
  operands: "NAME [DIR]",
  summary: "Start a skill",
  example: 'new deploy --description "How to ship a build, and roll it back"',
  flags: {
    description: { value: "TEXT", help: "What it does and when to use it" },
    ...flagsFor("lang"),
  },
  run([name, dir], values) {
    print(createSkill(name, { ...values, dir }));
    if (values.description === undefined) {
      note(
        "Rewrite its description: an agent picks skills by that line alone.",
      );
    }
    return 0;
  },
});
