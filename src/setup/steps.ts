// Lists what the user must still do after a set-up. We never trust or approve a hook on their behalf.
import type { Harness } from "../harnesses/harness.ts";
import type { HookContext } from "../hook/load.ts";
import { dirname, isInside, shortPath } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { parseStrictly } from "./edit_jsonc.ts";
import type { SetupFiles } from "./engine.ts";
import { parseSetups } from "./setups.ts";

/** `text` is the new text of the harness's settings. */
export function listStepsLeft(
  { harness, scope, path }: SetupFiles,
  text: string,
  context: HookContext,
): string[] {
  const { name, title, steps, settings } = harness;
  const file = shortPath(path);
  const setups = parseSetups(harness, text);
  const left: (string | undefined)[] = [];

  const editedEvents = setups.filter(({ kind }) => kind !== "manual")
    .flatMap(({ entries }) => entries).filter(({ isOurs }) => !isOurs)
    .map(({ event }) => event);
  if (editedEvents.length > 0) {
    const events = editedEvents.join(", ");
    left.push(
      `Keep your own entries for ${events} in ${file} up to date: they were not changed.`,
    );
  }
  if (scope === "shared" && setups.some(({ kind }) => kind === "personal")) {
    left.push(
      `${file} also has a personal hook, with this machine's paths. Before committing, run "skillcat uninstall ${name}" and then init again.`,
    );
  }
  left.push(checkForComments(harness, text));
  const isReadAnywhere = scope === "user" ||
    (scope === "project" && settings.projectAnywhere);
  if (settings.rootOnly && !isReadAnywhere) {
    left.push(
      `Start ${title} in the project's root: it reads the hook only there.`,
    );
  }
  if (scope !== "user") left.push(steps.project);
  left.push(steps.always);
  for (const dir of findOutsideDirectories(context)) {
    left.push(steps.outside?.replaceAll("{dir}", () => dir));
  }
  if (scope === "project") {
    left.push(
      `Keep ${settings.project} out of git, or use --user: it now holds paths of this machine.`,
    );
  }
  if (!harness.tested) {
    left.push(`Check that it works: this hook has not been run in ${title}.`);
  }
  return left.filter((step) => step !== undefined);
}

/** The real directories of the listed skills that lie outside the project. */
function findOutsideDirectories(
  { catalogue, project }: HookContext,
): Set<string> {
  const root = realPath(project.root);
  const folders = catalogue.skills.map(({ path }) => realPath(dirname(path)));
  const outside = folders.filter((folder) => !isInside(folder, root));
  return new Set(outside.map((folder) => dirname(folder)));
}

/** Returns advice if the harness will ignore these settings because they have comments. */
export function checkForComments(
  { title, settings: { shape, allowsComments } }: Harness,
  text: string,
): string | undefined {
  if (allowsComments || shape === "yaml" || shape === "module") return;
  try {
    parseStrictly(text, { disallowComments: true });
  } catch {
    return `Remove the comments from the file: ${title} ignores settings that have any.`;
  }
}
