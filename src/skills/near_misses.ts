// Finds the files that were meant to be skills, but that a scan does not list.
import { child, dirname } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { errorReason } from "../host/runtime.ts";
import { diagnose, diagnoseUnreadable, type Diagnostic } from "./diagnostic.ts";
import { readDescription } from "./skill.ts";
import { diagnoseTextLink } from "./text_links.ts";
import {
  type Directory,
  type Folder,
  SKILL_FILE,
  type Walk,
  walkDirectories,
} from "./walk.ts";

/** SKILL.md in another case, or with a second extension. */
const SKILL_FILE_VARIANT = /^skill\.md(?:\.txt|\.md)?$/i;
const SKILL_FILE_MISTAKE = /^(?:skills\.md|skill\.(?:markdown|txt))$/i;
const LOOSE_MARKDOWN = /^(?!readme|index).*\.md$/i;
const ENDS_IN_SKILLS = /[\\/]skills$/;
/** A path such as `.claude/skills`. */
const ENDS_IN_HARNESS_SKILLS = /[\\/]\.[^\\/]+[\\/]skills$/;

/** For a wrong file name, `related` is the path that the file should have. */
export function findNearMisses(
  dirs: Directory[],
  found: Walk,
  recursive = false,
): Diagnostic[] {
  const parents = new Set(found.skills.map(getParentPath));
  const findDirectory = (dir: string) => dirs.find(({ path }) => path === dir);
  const linkedDirs = dirs.flatMap(({ path }) =>
    diagnoseTextLink(path) ?? diagnoseTextLink(dirname(path)) ?? []
  );
  const misnamed = found.others.flatMap((folder) =>
    findMisnamedFiles(folder, parents, recursive)
      .filter(({ path }) => !findDirectory(folder.dir)?.ignores?.(path))
  );
  // A link to a skill's folder has no dot at its start and no extension.
  const linkedSkills = found.others
    .filter((folder) => isMeantForSkills(folder, parents, recursive))
    .flatMap(({ path, entries }) =>
      entries
        .filter(({ name, kind }) => kind === "file" && !/^\.|\.\w+$/.test(name))
        .flatMap(({ name }) => diagnoseTextLink(child(path, name)) ?? [])
    );
  const notEntered = found.others
    .filter(({ depth }) => depth === 1 && !recursive)
    .map(({ path, dir }) => ({ ...findDirectory(dir), path, isNamed: false }));
  const tooDeep = walkDirectories(notEntered, true).skills.map(diagnoseTooDeep);
  return [...linkedDirs, ...misnamed, ...linkedSkills, ...tooDeep];
}

function getParentPath({ path, name }: Folder): string {
  return path.slice(0, -name.length - 1);
}

/** Whether a folder is meant to hold skills. `parents` are the folders that hold one already. */
function isMeantForSkills(
  { path, depth }: Folder,
  parents: Set<string>,
  recursive: boolean,
): boolean {
  if ((depth === 0 && !recursive) || parents.has(path)) return true;
  // A plugin's `skills` is at most three levels down. Deeper, only a harness's counts.
  return (depth <= 3 ? ENDS_IN_SKILLS : ENDS_IN_HARNESS_SKILLS).test(path);
}

function findMisnamedFiles(
  folder: Folder,
  parents: Set<string>,
  recursive: boolean,
): Diagnostic[] {
  const names = folder.entries.map(({ name }) => name);
  if (names.includes(SKILL_FILE)) return [];
  const holdsSkills = isMeantForSkills(folder, parents, recursive);
  const isAmongSkills = [folder.path, dirname(folder.path)].some((path) =>
    ENDS_IN_HARNESS_SKILLS.test(path) ||
    (ENDS_IN_SKILLS.test(path) && parents.has(path))
  );
  return names.flatMap((name) => {
    const isVariant = SKILL_FILE_VARIANT.test(name);
    const isLoose = !isVariant && holdsSkills && LOOSE_MARKDOWN.test(name);
    if (!isVariant && !isLoose && !SKILL_FILE_MISTAKE.test(name)) return [];
    const path = child(folder.path, name);
    const newFolder = isLoose ? name.slice(0, -".md".length) : "";
    try {
      if (stat(path)?.kind !== "file") return [];
      const read = readDescription(path);
      // A whole repository needs more evidence: its docs have descriptions too,
      // and a site may serve a skill.md.
      const hasFittingName = read.name === (isLoose ? newFolder : folder.name);
      const isMeantAsSkill = recursive
        ? read.name && (hasFittingName || isAmongSkills)
        : isVariant || read.name || read.description;
      if (!isMeantAsSkill) return [];
    } catch (error) {
      return diagnoseUnreadable(path, errorReason(error));
    }
    const target = newFolder ? child(folder.path, newFolder) : folder.path;
    const diagnostic = diagnose(path, {
      rule: "wrong-file-name",
      message: isLoose
        ? "A loose file is not a skill: it needs a folder of its own"
        : `Not a skill: the file must be named exactly ${SKILL_FILE}`,
      hint: `Rename it to ${newFolder && `${newFolder}/`}${SKILL_FILE}.`,
      related: child(target, SKILL_FILE),
    });
    if (isVariant && isSafeToRename(folder)) diagnostic.fixable = true;
    return diagnostic;
  });
}

/** With two candidates, or in a directory that holds other skills, renaming would be a guess. */
function isSafeToRename({ path, depth, entries }: Folder): boolean {
  const candidates = entries.filter(({ name }) =>
    SKILL_FILE_VARIANT.test(name)
  );
  if (candidates.length !== 1) return false;
  return depth > 0 ||
    !entries.some(({ name, kind }) =>
      kind !== "file" && stat(child(child(path, name), SKILL_FILE))
    );
}

function diagnoseTooDeep(folder: Folder): Diagnostic {
  const parent = getParentPath(folder);
  return diagnose(child(folder.path, SKILL_FILE), {
    rule: "too-deep",
    message:
      "The skill is too deep: it is not directly under the skills directory",
    hint:
      `Move its folder up, name ${parent} as a directory, or pass --recursive.`,
  });
}
