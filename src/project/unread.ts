// Whether a project should read the skills that lie outside its directories.
import { NATIVE_DIRS } from "../harnesses/all.ts";
import type { Settings } from "./settings/options.ts";
import { scanDirectories } from "../skills/scan.ts";
import { USUAL } from "./directories.ts";
import { isFixture } from "./fixtures.ts";
import { ignoredByGit } from "./ignored.ts";
import { openProject } from "./project.ts";
import { asGlobs, findStrays, type Stray } from "./strays.ts";

/** Why a directory's skills are better left unread. */
type Excuse = "native" | "ignored" | "specimen" | "copy";

export function judgeStrays(
  root: string,
  { strays, copies }: { strays: Stray[]; copies: Stray[] },
): (Stray & { excuse?: Excuse })[] {
  const all = [...strays, ...copies];
  const ignored = ignoredByGit(root, all.map(({ dir }) => dir));
  function excuseFor(stray: Stray): Excuse | undefined {
    const { dir } = stray;
    if (NATIVE_DIRS.includes(dir) && !USUAL.includes(dir)) return "native";
    if (ignored.includes(dir)) return "ignored";
    if (isFixture(`${dir}/`)) return "specimen";
    return copies.includes(stray) ? "copy" : undefined;
  }
  return all.map((stray) => ({ ...stray, excuse: excuseFor(stray) }));
}

/** `dirs` for the skills outside the default directories, and `ignore` for specimens. */
export function settingsForStrays(root: string): Settings {
  const project = openProject([], { cwd: root });
  const usual = project.dirs.filter(({ origin }) => origin === "default");
  const { skills, shadowed } = scanDirectories(usual, project.settings);
  const all = judgeStrays(root, findStrays(project, [...skills, ...shadowed]));
  const dirsWith = (wanted?: Excuse) =>
    all.filter(({ excuse }) => excuse === wanted).map(({ dir }) => dir);
  const dirs = dirsWith(undefined).filter((dir) => !USUAL.includes(dir));
  const ignore = dirsWith("specimen").map((dir) => `${dir}/**`);
  const settings: Settings = {};
  if (dirs.length > 0) settings.dirs = [...USUAL, ...asGlobs(dirs, root)];
  if (ignore.length > 0) settings.ignore = ignore;
  return settings;
}
