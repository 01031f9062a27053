// The rules that only `--base` can run. Their checks are in lint/base/.
import type { BuiltIn } from "../built_in.ts";

export const CHANGES: BuiltIn[] = [{
  id: "path-gone",
  severity: "warning",
  reason:
    "With --base: a skill names a file or folder that the change deleted or moved, or any file names the old path of a skill or of one of its files.",
  bad: "(SKILL.md names src/db.ts, which is now src/store/db.ts)",
  good: "(SKILL.md names src/store/db.ts)",
}, {
  id: "skill-gone",
  severity: "warning",
  reason:
    "With --base: a file still calls or lists a skill that the change removed or renamed. Changelogs and everyday words pass.",
  bad: "(AGENTS.md says to run /deploy, which is now ship)",
  good: "(AGENTS.md says to run /ship)",
}, {
  id: "trigger-files-gone",
  severity: "warning",
  reason:
    "With --base: the change moved half or more of the files that a trigger's glob matched, to where none of the skill's globs does.",
  bad: "(a skill has the glob db/**, and db/ is now store/)",
  good: "(it has store/**)",
}];
