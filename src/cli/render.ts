import { renderWithinBudget } from "../catalogue/render.ts";
import { write } from "../host/process.ts";
import { findSkills, openProject } from "../project/project.ts";
import { RENDER_FLAGS } from "../project/settings/options.ts";
import { defineCommand } from "./command.ts";
import { reportDiagnostics } from "./output.ts";

export default defineCommand({
  operands: "[DIR…]",
  summary: "Print the catalogue of skills that an agent gets",
  example: "render .agents/skills --exclude 'draft-*'",
  flags: RENDER_FLAGS,
  run(dirs, values) {
    const project = openProject(dirs, values);
    const found = findSkills(project);
    const options = { ...values, ...project.settings };
    write("stdout", renderWithinBudget(found, options).text);
    return reportDiagnostics(found.diagnostics, project.dirs);
  },
});
