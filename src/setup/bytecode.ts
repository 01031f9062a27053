// Compiles an installed hook for Bun, which otherwise parses it on every prompt.
import { basename, child, dirname } from "../host/paths.ts";
import { runProgram } from "../host/programs.ts";
import { randomId, remove, removeFolder, rename } from "../host/write.ts";
import { MARK } from "./script.ts";

/**
 * Replaces the script with Bun's form of it, and puts the bytecode beside it.
 * Bun ignores bytecode that is damaged, or is of another script or version.
 */
export function compile(bun: string, script: string): void {
  const draft = child(dirname(script), `.skillcat-${randomId()}`);
  const built = child(draft, basename(script).replace(/mjs$/, "js"));
  try {
    runProgram(bun, [
      ..."build --bytecode --target=bun --minify".split(" "),
      `--footer=// ${MARK}`,
      `--outdir=${draft}`,
      script,
    ], { cwd: dirname(script), timeout: 30_000 });
    rename(`${built}.jsc`, `${script}.jsc`);
    rename(built, script);
  } catch {
    // An older Bun has no bytecode. The script runs as it is, only slower.
  } finally {
    removeFolder(draft);
  }
}

export function removeBytecode(script: string): void {
  remove(`${script}.jsc`);
}
