// Compiles an installed hook for Bun, which otherwise parses it on every prompt.
import { basename, child, dirname } from "../host/paths.ts";
import { runProgram } from "../host/programs.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { readText, readWhole } from "../skills/read.ts";
import { digest } from "../text/digest.ts";
import { MARK } from "./script.ts";

/**
 * Replaces the script with Bun's form of it, and puts the bytecode and a digest beside it.
 * Bun ignores bytecode that is damaged, or is of another script or version.
 */
export function compile(guard: WriteGuard, bun: string, script: string): void {
  guard.withDraftFolder(dirname(script), (draft) => {
    const built = child(draft, basename(script).replace(/mjs$/, "js"));
    try {
      runProgram(bun, [
        ..."build --bytecode --target=bun --minify".split(" "),
        `--footer=// ${MARK}`,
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

/** Each Bun writes its own form, so only a digest shows damage. */
export function isAsCompiled(script: string, text: string): boolean {
  return readWhole(`${script}.sum`).text === digest(text);
}
