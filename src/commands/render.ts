import { render } from "../catalogue/render.ts";
import { write } from "../host/process.ts";
import { directories } from "../project/directories.ts";
import { RENDER_FLAGS } from "../project/flags.ts";
import { scan } from "../project/library.ts";
import { command } from "./command.ts";
import { noteDiagnostics } from "./terminal/output.ts";

export default command({
  operands: "[DIR…]",
  summary: "Print the catalogue, as an agent gets it",
  example: "render .agents/skills --exclude 'draft-*'",
  flags: RENDER_FLAGS,
  run(dirs, values) {
    const catalogue = scan(dirs, values);
    write("stdout", render(catalogue, values));
    return noteDiagnostics(catalogue.diagnostics, directories(dirs));
  },
});
