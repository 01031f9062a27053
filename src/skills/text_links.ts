// deno-lint-ignore-file no-control-regex
// Detects a link that git has written as a file that holds the link's target, as
// it does with core.symlinks=false.
import { dirname, resolve } from "../host/paths.ts";
import { tryStat } from "../host/read.ts";
import { quote } from "../text/escape.ts";
import { diagnose, type Diagnostic } from "./diagnostic.ts";
import { tryReadTextFile } from "./read.ts";

const MAX_TEXT_LINK_SIZE = 1024;

/** Returns a diagnostic when the file holds only the path of a folder or a Markdown file. */
export function diagnoseTextLink(path: string): Diagnostic | undefined {
  const info = tryStat(path);
  if (info?.kind !== "file" || info.size > MAX_TEXT_LINK_SIZE) return undefined;
  const target = tryReadTextFile(path).text?.trimEnd() ?? "";
  if (!/^[^\0-\x1f]+$/.test(target)) return undefined;
  const kind = tryStat(resolve(dirname(path), target))?.kind;
  const isLink = target.startsWith("../") || kind === "folder" ||
    (kind && target.endsWith(".md"));
  if (!isLink) return undefined;
  const quoted = quote(target);
  return diagnose(path, {
    rule: "link-as-text",
    message:
      `This link to ${quoted} is a text file, as git writes links with core.symlinks=false`,
    hint:
      'Run "git config core.symlinks true", delete the file and check it out again. Windows needs Developer Mode for that.',
  });
}
