import { createSkill } from "../project/library.ts";
import { pickSettingFlags } from "../project/settings/options.ts";
import { defineCommand } from "./command.ts";
import { print, printNote } from "./output.ts";

export default defineCommand({
  operands: "NAME [DIR]",
  summary: "Create a skill",
  example: 'new deploy --description "How to ship a build, and roll it back"',
  flags: {
    description: { value: "TEXT", help: "What it does and when to use it" },
    ...pickSettingFlags("lang"),
  },
  run([name, dir], values) {
    print(createSkill(name, { ...values, dir }));
    if (values.description === undefined) {
      printNote(
        "Rewrite its description: an agent picks skills by that line alone.",
      );
    }
    return 0;
  },
});
