// Where a project's new files go. Its settings file is untrusted, so nothing
// that the file names may lead a write out of the project.
import { isInside, resolve } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { isGlob } from "../text/glob.ts";
import { USUAL } from "./directories.ts";
import { pathSetting, type Project } from "./project.ts";
import { landsIn } from "./resolve.ts";

/** Throws when the project's file has led to a place outside the project. */
export function checkWritable(project: Project, path: string): void {
  const { dirs, sources, root, file } = project;
  const isFromFile = sources.dirs?.kind === "project" &&
    dirs.some((dir) => dir.origin !== "personal" && isInside(path, dir.path));
  if (isFromFile && !landsIn(root, path)) {
    throw new Error(
      `${path} is outside the project, and only ${file} leads there; name its directory to change it`,
    );
  }
}

/** The directory that is named, or else the first of the project's own. */
export function directoryForNew(project: Project): string {
  const { dirs, root, settings, sources } = project;
  const own = dirs.filter(({ origin, path }) =>
    origin === "named" || origin === "default" ||
    (origin === "settings" &&
      (sources.dirs!.kind === "user" || landsIn(root, path)))
  );
  const first = own.find(({ origin, path }) =>
    origin !== "default" || stat(path)
  );
  if (first) return first.path;
  if (!settings.dirs) return resolve(root, USUAL[0]);
  throw new Error(
    `"dirs" in ${
      sources.dirs!.name
    } has no directory inside the project; name one`,
  );
}

/** The folder that is named, or else `tickets` beside the first skills directory. */
export function ticketsIn(project: Project): string {
  const named = pathSetting(project, "tickets");
  if (named) return named;
  const { dirs, root, file, sources } = project;
  const usual = resolve(root, ".agents/tickets");
  const first = dirs.find(({ path, isNamed }) => isNamed || stat(path));
  const beside = first ? resolve(first.path, "../tickets") : usual;
  if (first?.origin === "named") return beside;
  if (sources.dirs?.kind === "project") {
    // One of many packages is no place for the whole project's tickets.
    const isPlain = first?.origin === "settings" &&
      !isGlob(project.settings.dirs![0] ?? "");
    return isPlain && landsIn(root, beside) ? beside : usual;
  }
  const isElsewhere = first?.origin === "borrowed"
    ? stat(usual)
    : file && first?.origin === "personal";
  return isElsewhere ? usual : beside;
}
