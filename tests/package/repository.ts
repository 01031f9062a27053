import fs from "node:fs";
import { commitAll, exec, ROOT, tree } from "../support.ts";

/** A git repository of the working tree, so that unsaved changes count. */
export function repository() {
  const cwd = tree();
  const files = exec("git", ["ls-files", "-zco", "--exclude-standard"], {
    cwd: ROOT,
  });
  for (const file of files.split("\0").filter(Boolean)) {
    if (fs.existsSync(`${ROOT}/${file}`)) {
      fs.cpSync(`${ROOT}/${file}`, `${cwd}/${file}`);
    }
  }
  commitAll(cwd);
  return cwd;
}
