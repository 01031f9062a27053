// Files that were meant to be skills, but that a scan does not list.
import { child, dirname } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { diagnose, type Diagnostic, unreadable } from "./diagnostic.ts";
import { readDescription } from "./skill.ts";
import { textLink } from "./text_links.ts";
import {
  type Directory,
  type Folder,
  SKILL_FILE,
  type Walk,
  walk,
} from "./walk.ts";

const SAME_NAME = /^skill\.md(?:\.txt|\.md)?$/i;
const CLOSE_NAME = /^(?:skills\.md|skill\.(?:markdown|txt))$/i;
const SKILLS = /[\\/]skills$/;
const SKILLS_OF_HARNESS = /[\\/]\.[^\\/]+[\\/]skills$/;

/** For a wrong file name, `related` is the path that the file should have. */
export function nearMisses(
  dirs: Directory[],
  found: Walk,
  recursive = false,
): Diagnostic[] {
  const parents = new Set(
    found.skills.map(({ path, name }) => path.slice(0, -name.length - 1)),
  );
  // In a whole repository, most folders and Markdown files are no skills.
  const holdsSkills = ({ path, depth }: Folder) =>
    (depth === 0 && !recursive) || parents.has(path) ||
    // Deeper than a plugin's, only a harness's folder is meant for skills.
    (depth <= 3 ? SKILLS : SKILLS_OF_HARNESS).test(path);
  const isAmongSkills = ({ path }: Folder) =>
    [path, dirname(path)].some((at) =>
      SKILLS_OF_HARNESS.test(at) || (SKILLS.test(at) && parents.has(at))
    );
  const inner = found.others.filter(({ depth }) => depth === 1 && !recursive);
  const ignoresIn = (dir: string) =>
    dirs.find(({ path }) => path === dir)?.ignores;
  const deep = walk(
    inner.map(({ path, dir }) => ({
      path,
      isNamed: false,
      ignores: ignoresIn(dir),
    })),
    true,
  );
  return [
    ...dirs.flatMap(({ path }) =>
      textLink(path) ?? textLink(dirname(path)) ?? []
    ),
    ...found.others.flatMap((folder) =>
      findMisnamed(
        folder,
        holdsSkills(folder),
        isAmongSkills(folder),
        !recursive,
      ).filter(({ path }) => !ignoresIn(folder.dir)?.(path))
    ),
    ...found.others.filter(holdsSkills).flatMap(({ path, entries }) =>
      entries.filter(({ name, kind }) =>
        kind === "file" && !/^\.|\.\w+$/.test(name)
      )
        .flatMap(({ name }) => textLink(child(path, name)) ?? [])
    ),
    ...deep.skills.map(tooDeep),
  ];
}

function findMisnamed(
  folder: Folder,
  holdsSkills: boolean,
  standsAmongSkills: boolean,
  isSure: boolean,
): Diagnostic[] {
  const names = folder.entries.map(({ name }) => name);
  if (names.includes(SKILL_FILE)) return [];
  const candidates = names.filter((name) => SAME_NAME.test(name));
  return names.flatMap((name) => {
    const isSame = SAME_NAME.test(name);
    const isLoose = !isSame && holdsSkills &&
      /^(?!readme|index).*\.md$/i.test(name);
    if (!isSame && !isLoose && !CLOSE_NAME.test(name)) return [];
    const path = child(folder.path, name);
    const stem = isLoose ? name.slice(0, -".md".length) : "";
    try {
      if (stat(path)?.kind !== "file") return [];
      const read = readDescription(path);
      // In a whole repository, a page of the docs has a description too, and a site serves its skill.md.
      const isNamedForPlace = read.name === (isLoose ? stem : folder.name);
      const isMeant = isSure
        ? isSame || read.name || read.description
        : read.name && (isNamedForPlace || standsAmongSkills);
      if (!isMeant) return [];
    } catch (error) {
      return unreadable(path, errorReason(error));
    }
    const diagnostic = diagnose(path, {
      rule: "wrong-file-name",
      message: isLoose
        ? "A loose file is not a skill: it needs a folder of its own"
        : `Not a skill: the file must be named exactly ${SKILL_FILE}`,
      hint: `Rename it to ${stem && `${stem}/`}${SKILL_FILE}.`,
      related: child(stem ? child(folder.path, stem) : folder.path, SKILL_FILE),
    });
    // With two candidates, or in a directory that holds other skills, renaming
    // would be a guess.
    const isCertain = isSame && candidates.length === 1 &&
      (folder.depth > 0 ||
        !folder.entries.some(({ name, kind }) =>
          kind !== "file" && stat(child(child(folder.path, name), SKILL_FILE))
        ));
    return isCertain ? { ...diagnostic, fixable: true } : diagnostic;
  });
}

function tooDeep({ path, name }: Folder): Diagnostic {
  return diagnose(child(path, SKILL_FILE), {
    rule: "too-deep",
    message:
      "The skill is too deep: it is not directly under the skills directory",
    hint: `Move its folder up, name ${
      path.slice(0, -name.length - 1)
    } as a directory, or pass --recursive.`,
  });
}
