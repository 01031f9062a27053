import { HARNESSES } from "../harnesses/all.ts";
import { resolve } from "../host/paths.ts";
import type { Directory } from "../skills/walk.ts";
import { hasNamedDirs, type Project } from "./project.ts";

/** The further directories that the harnesses named by `--harness` read in a project. */
export function nativeDirectories(project: Project): Directory[] {
  const { settings, folders, dirs } = project;
  if (hasNamedDirs(project)) return [];
  const paths = [settings.harness ?? []].flat()
    .flatMap((name) => HARNESSES[name].native.project)
    .flatMap((dir) => folders.map((folder) => resolve(folder, dir)));
  const { ignores } = dirs[0] ?? {};
  return [...new Set(paths)]
    .filter((path) => !ignores?.(path))
    .filter((path) => !dirs.some((dir) => dir.path === path))
    .map((path) => ({ path, isNamed: false, ignores }));
}
