// What only the user can do after a set-up. Nothing is trusted or approved on their behalf.
import type { Harness } from "../harnesses/harness.ts";
import type { HookContext } from "../hook/load.ts";
import { dirname, isInside, shortPath } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import type { Site } from "./engine.ts";
import { readStrictly } from "./jsonc.ts";
import { setupsInText } from "./setups.ts";

/** `text` is that of the site's settings. */
export function stepsLeft(
  { harness, scope, path }: Site,
  text: string,
  { catalogue, project }: HookContext,
): string[] {
  const { title, steps, settings: { rootOnly, projectAnywhere } } = harness;
  const root = realPath(project.root);
  const elsewhere = catalogue.skills
    .map(({ path }) => realPath(dirname(path)))
    .filter((folder) => !isInside(folder, root)).map((path) => dirname(path));
  const needsRoot = rootOnly &&
    (scope === "shared" || (scope === "project" && !projectAnywhere));
  const setups = setupsInText(harness, path, text);
  const edited = setups.filter(({ kind }) => kind !== "manual")
    .flatMap(({ entries }) => entries).filter(({ isOurs }) => !isOurs)
    .map(({ event }) => event);
  return [
    edited.length > 0 &&
    `Keep your own entries for ${edited.join(", ")} in ${
      shortPath(path)
    } up to date: they were not changed.`,
    scope === "shared" && setups.some(({ kind }) => kind === "personal") &&
    `${
      shortPath(path)
    } also has a personal hook, with this machine's paths. Before committing, run "skillcat uninstall ${harness.name}" and then init again.`,
    whyRejected(harness, text),
    needsRoot &&
    `Start ${title} in the project's root: it reads the hook only there.`,
    scope !== "user" && steps.project,
    steps.always,
    ...[...new Set(elsewhere)].map((dir) =>
      steps.outside?.replaceAll("{dir}", () => dir)
    ),
    scope === "project" &&
    `Keep ${harness.settings.project} out of git, or use --user: it now holds paths of this machine.`,
    !harness.tested &&
    `Check that it works: this hook has not been run in ${title}.`,
  ].filter((step) => typeof step === "string");
}

/** Why the harness will refuse settings that we can read, if it will. */
export function whyRejected(
  { title, settings: { shape, allowsComments } }: Harness,
  text: string,
): string | undefined {
  if (allowsComments || shape === "yaml" || shape === "module") return;
  try {
    readStrictly(text, { disallowComments: true });
  } catch {
    return `Remove the comments from the file: ${title} ignores settings that have any.`;
  }
}
