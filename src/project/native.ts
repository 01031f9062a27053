// The skills that a harness lists by itself.
import type { Harness } from "../harnesses/harness.ts";
import { absolute, dirname, resolve } from "../host/paths.ts";
import { env } from "../host/process.ts";
import { realPath } from "../host/read.ts";
import type { Catalogue } from "../skills/scan.ts";
import { walk } from "../skills/walk.ts";
import { projectFolders } from "./directories.ts";

/** The user's configuration folder for a harness. */
export function configHome({ home }: Harness): string {
  const moved = home.variable && env(home.variable);
  return moved ? absolute(home.below ?? ".", moved) : absolute(home.path);
}

/**
 * Leaves out the skills that the harness describes by itself, also where it
 * reaches them through a link. A skill with a fault stays: it may be dropped.
 */
export function withoutNative(
  catalogue: Catalogue,
  harness: Harness,
  cwd: string,
): Catalogue {
  const { project, user, inParents, describes } = harness.native;
  if (!describes) return catalogue;
  const dirs = [
    ...(inParents ? projectFolders(cwd) : [cwd])
      .flatMap((folder) => project.map((dir) => resolve(folder, dir))),
    ...user.map((dir) =>
      dir.startsWith("@/")
        ? resolve(configHome(harness), dir.slice(2))
        : absolute(`~/${dir}`)
    ),
  ];
  const listed = new Set(
    walk(dirs.map((path) => ({ path, isNamed: false }))).skills
      .filter(({ name }) => !name.startsWith("."))
      .map(({ path }) => realPath(path)),
  );
  const faulty = new Set(catalogue.diagnostics.map(({ path }) => path));
  const skills = catalogue.skills.filter(({ path }) =>
    faulty.has(path) || !listed.has(realPath(dirname(path)))
  );
  return { ...catalogue, skills };
}
