// Compiles an installed hook for Bun, which otherwise parses it on every prompt.
import { basename, child, dirname } from "../host/paths.ts";
import { runProgram } from "../host/programs.ts";
import { readText } from "../skills/read.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { digest } from "../text/digest.ts";
import { GENERATED_NOTICE } from "./hook_file.ts";

/**
 * Replaces the script with Bun's build of it, and puts the bytecode and a digest beside it.
 * Bun ignores bytecode that is damaged, or that belongs to another script or version.
 */
export function compileBytecode(
  guard: WriteGuard,
  bun: string,
  script: string,
): void {
  guard.withDraftFolder(dirname(script), (draft) => {
    const built = child(draft, basename(script).replace(/mjs$/, "js"));
    try {
      runProgram(bun, [
        ..."build --bytecode --target=bun --minify".split(" "),
        `--footer=// ${GENERATED_NOTICE}`,
        `--outdir=${draft}`,
        script,
      ], { cwd: dirname(script), timeout: 30_000 });
      guard.rename(`${built}.jsc`, `${script}.jsc`);
      guard.rename(built, script);
      guard.save({ path: `${script}.sum`, after: digest(readText(script)) });
    } catch {
      // An older Bun has no bytecode. The script runs as it is, only slower.
    }
  });
}

export function removeBytecode(guard: WriteGuard, script: string): void {
  guard.remove(`${script}.jsc`);
  guard.remove(`${script}.sum`);
}
