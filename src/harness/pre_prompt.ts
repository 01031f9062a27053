import { render } from "../catalogue/render.ts";
import { scan } from "../catalogue/scan.ts";
import { parseFlags, RENDER_FLAGS } from "../flags.ts";
import { write } from "../host/process.ts";
import { reasonOf } from "../host/runtime.ts";
import { printable } from "../catalogue/text.ts";

/** Prints the catalogue. Whatever goes wrong is only told on stderr. */
export function prePrompt(args: string[]): void {
  try {
    const { values, operands } = parseFlags(args, RENDER_FLAGS);
    const catalogue = scan(operands, values);
    for (const { path, message } of catalogue.diagnostics) {
      write("stderr", printable(`skillcat: ${path}: ${message}\n`));
    }
    if (catalogue.skills.length > 0) write("stdout", render(catalogue, values));
  } catch (error) {
    write("stderr", printable(`skillcat: ${reasonOf(error)}\n`));
  }
}
