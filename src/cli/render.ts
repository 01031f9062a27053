import { renderWithinBudget } from "../catalogue/render.ts";
import { write } from "../host/process.ts";
import { RENDER_FLAGS } from "../project/settings/options.ts";
import { findSkills, openProject } from "../project/project.ts";
import { command } from "./command.ts";
import { noteDiagnostics } from "./terminal/output.ts";

export default command({
  operands: "[DIR…]",
  summary: "Print the catalogue, as an agent gets it",
  example: "render .agents/skills --exclude 'draft-*'",
  flags: RENDER_FLAGS,
  run(dirs, values) {
    const project = openProject(dirs, values);
    const found = findSkills(project);
    write(
      "stdout",
      renderWithinBudget(found, { ...values, ...project.settings }).text,
    );
    return noteDiagnostics(found.diagnostics, project.dirs);
  },
});
