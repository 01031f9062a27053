import { NATIVE_DIRS } from "../harnesses/all.ts";
import { scanDirectories } from "../skills/scan.ts";
import { USUAL } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import { ignoredByGit } from "./ignored.ts";
import { openProject } from "./project.ts";
import type { Settings } from "./settings/options.ts";
import { asGlobs, findStrays, type Stray } from "./strays.ts";

/** Why a directory's skills are better left unread. A specimen is an example or a fixture. */
type SkipReason = "native" | "ignored" | "specimen" | "copy";

/** Gives an `excuse` to each stray that the project has a reason not to read. */
export function judgeStrays(
  root: string,
  { strays }: { strays: Stray[] },
): (Stray & { excuse?: SkipReason })[] {
  const ignored = ignoredByGit(root, strays.map(({ dir }) => dir));
  function findReason({ dir, isCopy }: Stray): SkipReason | undefined {
    if (NATIVE_DIRS.includes(dir) && !USUAL.includes(dir)) return "native";
    if (ignored.includes(dir)) return "ignored";
    if (isFixture(`${dir}/`)) return "specimen";
    return isCopy ? "copy" : undefined;
  }
  return strays.map((stray) => ({ ...stray, excuse: findReason(stray) }));
}

/** Proposes `dirs` for the strays that should be read, and `ignore` for examples and fixtures. */
export function settingsForStrays(root: string): Settings {
  const project = openProject([], { cwd: root });
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const { skills, shadowed } = scanDirectories(usual, project.settings);
  const all = judgeStrays(root, findStrays(project, [...skills, ...shadowed]));
  const dirs = all.filter(({ dir, excuse }) => !excuse && !USUAL.includes(dir))
    .map(({ dir }) => dir);
  const ignore = all.filter(({ excuse }) => excuse === "specimen")
    .map(({ dir }) => `${dir}/**`);
  const settings: Settings = {};
  if (dirs.length > 0) settings.dirs = [...USUAL, ...asGlobs(dirs, root)];
  if (ignore.length > 0) settings.ignore = ignore;
  return settings;
}
