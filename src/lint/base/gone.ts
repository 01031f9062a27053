// Reports the files that still name a path or a skill that a change moved or deleted.
import { basename, resolve } from "../../host/paths.ts";
import { readBytes, tryStat } from "../../host/read.ts";
import { isChangelog, isFixture } from "../../project/fixtures.ts";
import { SETTINGS_FILE } from "../../project/settings/file.ts";
import { ancestorFolders } from "../../project/work_tree.ts";
import { FILE_LIMIT } from "../../skills/read.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import { findMatches } from "../../text/regex.ts";
import { BASELINE_FILE } from "../baseline.ts";
import type { LintDiagnostic } from "../diagnostic.ts";
import { isSaidToBeGone, sentenceAround } from "../graph/wording.ts";
import {
  type Citation,
  findCitations,
  type PathRules,
  rewriteCitation,
} from "./citations.ts";
import { type BaseDiff, toGitPath } from "./difference.ts";
import { findLostNames, findNameUses, type LostNames } from "./lost_names.ts";

/** A file that may still name what the change removed. */
interface SearchedFile extends PathRules {
  /** The path from the top of the repository. */
  path: string;
  text: string;
  /** The folder of its skill, if it is in a skill that was linted. */
  skill?: string;
  /** Whether it is part of a skill, an instruction file, or the settings with their triggers. */
  instructsAgent: boolean;
  isEditable: boolean;
}

/** A file that instructs an agent is checked for every path. Any other, only for skills and their files. */
export function findGoneMentions(diff: BaseDiff): LintDiagnostic[] {
  const { now: { skillsByFolder, linter }, gone } = diff;
  const names = findLostNames(diff);
  if (gone.size + names.size === 0) return [];
  const changedSkills = [...gone.keys()]
    .flatMap((path) => findOldSkillFolder(path, diff) ?? [])
    .map((folder) => basename(folder));
  const words = [...new Set([...names.keys(), ...changedSkills])];
  return listSearchedFiles(diff, words).flatMap((file) =>
    linter.applySeverities(
      searchFile(file, names, diff),
      skillsByFolder.get(file.skill!),
    )
  );
}

/** Finds the folder of the skill that a path belonged to at the base. */
function findOldSkillFolder(path: string, { base }: BaseDiff) {
  return [path, ...ancestorFolders(path)]
    .find((folder) => folder && base.skillsByFolder.has(folder));
}

/** Captures the folder and the name of a skill in any harness's directory. */
const IN_HARNESS_SKILL = /^((?:.*\/)?\.[^/]+\/skills\/([^/]+))\//;

/** Lists each text file that instructs an agent, and each other one that has one of the `words`. */
function listSearchedFiles(diff: BaseDiff, words: string[]): SearchedFile[] {
  const { top, skillsByFolder, filesByFolder, linter } = diff.now;
  const { graph, instructions } = linter.context;
  const folderNames = new Set(
    [...skillsByFolder.keys()].map((folder) => basename(folder)),
  );
  const instructionFiles = new Set(
    instructions.map((path) => toGitPath(top, path)),
  );
  return [...filesByFolder].flatMap(([folder, paths]) =>
    paths.flatMap((path) => {
      const skill = skillsByFolder.has(folder) ? folder : undefined;
      // A copy that was not linted must follow a move too, or it would drift.
      const [, copy, name] = IN_HARNESS_SKILL.exec(path) ?? [];
      const skillOrCopy = skill ?? (folderNames.has(name) ? copy : undefined);
      const owner = skillOrCopy !== undefined &&
        graph.getOwner(resolve(top, skillOrCopy, SKILL_FILE));
      const recordsPast = isChangelog(path.slice(skillOrCopy?.length)) ||
        basename(path) === BASELINE_FILE;
      if (owner === "installed" || recordsPast) return [];
      const instructsAgent = Boolean(owner) || instructionFiles.has(path) ||
        basename(path) === SETTINGS_FILE;
      if (!instructsAgent && words.length === 0) return [];
      const text = readSearchableText(top, path);
      const isRelevant = instructsAgent ||
        words.some((word) => text.includes(word));
      if (!isRelevant) return [];
      return {
        path,
        text,
        skill,
        instructsAgent,
        origins: ancestorFolders(path).reverse(),
        // A published skill is used in other projects, whose paths may look like ours.
        allowsSuffixes: owner
          ? owner !== "published"
          : instructionFiles.has(path),
        isEditable: instructsAgent && !isFixture(skillOrCopy ?? path) &&
          !text.includes("\ufffd"),
      };
    })
  );
}

/** It accepts invalid UTF-8, so a name is found in any encoding that includes ASCII. */
const searchDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Returns `""` for a link, and for a binary or huge file. */
function readSearchableText(top: string, gitPath: string): string {
  const path = resolve(top, gitPath);
  const info = tryStat(path);
  if (info?.kind !== "file" || info.size > FILE_LIMIT) return "";
  if (toGitPath(top, path) !== gitPath) return "";
  const bytes = readBytes(path);
  return bytes.includes(0) ? "" : searchDecoder.decode(bytes);
}

function searchFile(
  file: SearchedFile,
  names: LostNames,
  diff: BaseDiff,
): LintDiagnostic[] {
  const lines = findMatches(`${file.text}\n`, /([^\r\n]*)(?:\r\n?|\n)/g);
  const uses = findNameUses(lines.map(([, text]) => text), file.path, names);
  const path = resolve(diff.now.top, file.path);
  return lines.flatMap(({ 1: text, index: lineStart }, index) => {
    const citations = findCitations(text, file, diff)
      .filter((citation) => isReportable(citation, file, diff));
    const stalePaths = citations.filter(({ offset, length }) =>
      !isSaidToBeGone(sentenceAround(text, offset, length))
    );
    // A name inside a cited path is reported with that path.
    const staleNames = uses[index].filter((use) =>
      !citations.some(({ written }) => written.split("/").includes(use.name)) &&
      !isSaidToBeGone(use)
    );
    return [
      ...groupBy(stalePaths, ({ path }) => path)
        .map((group) => reportGonePath(group, lineStart, file, diff)),
      ...distinctBy(staleNames, ({ name }) => name)
        .map(({ name }) => reportGoneSkill(name, names.get(name)!.newName)),
    ].map((found) => ({
      ...found,
      severity: "warning",
      path,
      line: index + 1,
    }));
  });
}

function isReportable(
  { path, written }: Citation,
  file: SearchedFile,
  diff: BaseDiff,
): boolean {
  if (!file.instructsAgent && !findOldSkillFolder(path, diff)) return false;
  // `deploy` and `/deploy` stand for the skill, and not for its folder.
  return !diff.base.skillsByFolder.has(path) || /.[/\\]/.test(written);
}

/** Reports all the citations of one path in one line. */
function reportGonePath(
  citations: Citation[],
  lineStart: number,
  file: SearchedFile,
  { gone, now }: BaseDiff,
) {
  const [{ path, written }] = citations;
  const found = { rule: "path-gone", subject: path, cited: path };
  const newPath = gone.get(path);
  if (!newPath) {
    const hint = "Name what took its place, or remove the mention.";
    return { ...found, message: `${path} was deleted`, hint };
  }
  const moves = citations.flatMap((citation) =>
    rewriteCitation(citation, newPath, lineStart) ?? []
  );
  const inPlace = written === path ? "" : ` in place of ${written}`;
  return {
    ...found,
    message: `${path} was moved to ${newPath}`,
    hint: `Write its new path${inPlace}.`,
    related: resolve(now.top, newPath),
    fix: file.isEditable && moves.length > 0 ? { moves } : undefined,
    basis: file.text,
  };
}

function reportGoneSkill(name: string, newName: string | undefined) {
  const change = newName ? `renamed to ${quote(newName)}` : "removed";
  return {
    rule: "skill-gone",
    subject: name,
    cited: name,
    message: `The skill ${quote(name)} was ${change}`,
    hint: newName ? "Write its new name." : "Remove the mention.",
  };
}
