import { findSkills, openProject } from "../project/project.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { writeBrief } from "../triggers/brief.ts";
import { skillsScope } from "./brief_scope.ts";
import { command } from "./command.ts";
import { note, noteDiagnostics, print } from "./terminal/output.ts";

export default command({
  operands: "[DIR…]",
  summary: "Print a brief from which your agent writes triggers",
  example: "triggers --user",
  flags: {
    user: { help: "For personal and plugin skills, and your own settings" },
    ...SCAN_FLAGS,
  },
  run(dirs, { user, ...values }) {
    const project = openProject(dirs, values);
    const { skills, diagnostics } = findSkills(project);
    const scope = skillsScope(dirs, values);
    const again = `skillcat triggers${user ? " --user" : ""}${scope}`;
    const brief = writeBrief(project, skills, { user, scope, again });
    if (brief) print(brief);
    else {
      const more = user ? "" : " --user takes personal and plugin skills.";
      note(`Nothing to do: no skill here lacks triggers.${more}`);
    }
    return noteDiagnostics(diagnostics, project.dirs);
  },
});
