import { findSkills, openProject } from "../project/project.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { writeTriggerBrief } from "../triggers/brief.ts";
import { defineCommand, formatScanArguments } from "./command.ts";
import { print, printNote, reportDiagnostics } from "./output.ts";

export default defineCommand({
  operands: "[DIR…]",
  summary: "Print instructions for your agent to write triggers",
  example: "triggers --user",
  flags: {
    user: { help: "Cover personal and plugin skills, in your user settings" },
    ...SCAN_FLAGS,
  },
  run(dirs, { user, ...values }) {
    const project = openProject(dirs, values);
    const { skills, diagnostics } = findSkills(project);
    const scope = formatScanArguments(dirs, values);
    const again = `skillcat triggers${user ? " --user" : ""}${scope}`;
    const brief = writeTriggerBrief(project, skills, { user, scope, again });
    if (brief) print(brief);
    else {
      const more = user ? "" : " --user covers personal and plugin skills.";
      printNote(`Nothing to do: no skill here lacks triggers.${more}`);
    }
    return reportDiagnostics(diagnostics, project.dirs);
  },
});
