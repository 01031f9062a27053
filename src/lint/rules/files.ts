// Rules for the files and skills that a SKILL.md names.
import { dirname, isInside, relative } from "../../host/paths.ts";
import { isChangelog } from "../../project/fixtures.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import type { BuiltInRule, RuleFinding } from "../built_in.ts";
import {
  type BrokenMention,
  findBrokenMentions,
} from "../graph/broken_mentions.ts";
import {
  findDeadAnchors,
  findDeadInstructionLinks,
  findDeadLinks,
} from "../graph/dead_links.ts";
import {
  AUTHORED_FILE,
  BUILD_OUTPUT,
  isWrittenBySkill,
} from "../graph/mention_severity.ts";
import { findPathMentions, type PathMention } from "../graph/mentions.ts";
import { findMissingSiblings } from "../graph/missing_siblings.ts";
import { findStalePaths } from "../graph/stale_paths.ts";
import { checkInstructions } from "../instructions.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

function pickBroken(
  skill: ParsedSkill,
  kind: BrokenMention["kind"],
): BrokenMention[] {
  return findBrokenMentions(skill).filter((mention) => mention.kind === kind);
}

function findMissingFiles(skill: ParsedSkill): RuleFinding[] {
  return pickBroken(skill, "missing").map(({ path, line, severity }) => ({
    line,
    severity,
    cited: path,
    message: `${path} is not ${
      path.startsWith("../") ? "there" : "in the skill"
    }`,
    hint: "Add the file, correct the path, or remove the mention.",
  }));
}

/** Paths that climb to the same folder are one finding, since one change fixes them all. */
function findOutsideFiles(skill: ParsedSkill): RuleFinding[] {
  const { graph, home, folder } = skill;
  const toGroupKey = ({ path }: BrokenMention) =>
    path.startsWith("../") ? dirname(path) : path;
  const groups = groupBy(pickBroken(skill, "outside"), toGroupKey);
  return groups.map(([first, ...others]) => {
    const { path, found = "", line, severity } = first;
    const actual = relative(folder, found);
    // A sibling may only happen to have a file of the same name.
    const isSiblingsFile = path !== actual && isInside(found, home);
    // A plugin is installed whole, so its skills may share files.
    const isShared = !isSiblingsFile &&
      graph.listPlugins(home).some((plugin) =>
        isInside(found, plugin.folder) && isInside(folder, plugin.folder)
      );
    const names = others.map(({ path }) => path.split("/").at(-1)).join(", ");
    let message = `${path} is outside the skill`;
    if (path !== actual) message += `, at ${actual}`;
    if (names) message += `; also ${names}`;
    return {
      line,
      severity: severity === "info" || isShared ? "info" : "warning",
      related: found,
      cited: path,
      subject: toGroupKey(first),
      message,
      hint: "Copy it into the skill, or name the skill that has it.",
    };
  });
}

/** Returns the first mention of each of the skill's own files that `toFile` resolves a mention to. */
function findOwnFiles(
  skill: ParsedSkill,
  toFile: (mention: PathMention, skill: ParsedSkill) => string | undefined,
) {
  const named = findPathMentions(skill).flatMap((mention) => {
    const file = toFile(mention, skill);
    if (!file || !skill.files.includes(file)) return [];
    const { line, kind } = mention.page.getLocation(mention);
    return kind === "comment" ? [] : { written: mention.written, file, line };
  });
  return distinctBy(named, ({ file }) => file);
}

const IN_HOME = /^(?:\/(?:Users|home)|[A-Z]:[\\/]Users)[\\/]/;

function resolveBackslashPath({ path, written }: PathMention) {
  return written.includes("\\") && !IN_HOME.test(written) ? path : undefined;
}

/** Guesses the file from what follows the skill's folder in the path, or else from its last two names. */
function resolveHomePath(mention: PathMention, { folderName }: ParsedSkill) {
  const { path, isAnchored, written } = mention;
  if (!IN_HOME.test(written)) return undefined;
  if (isAnchored) return path;
  return path.split(`/${folderName}/`)[1] ??
    path.split("/").slice(-2).join("/");
}

/** Leaves out the paths that another rule reports. */
function findStaleProjectPaths(skill: ParsedSkill): RuleFinding[] {
  const { graph, path, folder, home, hooks } = skill;
  const pages = [...hooks, ...skill.pages].filter(({ name }) =>
    !isChangelog(name)
  );
  const stale = findStalePaths({ graph, folder, home, pages });
  if (stale.length === 0 || graph.getOwner(path) !== "project") return [];
  const isReported = (cited: string) =>
    findBrokenMentions(skill).some((one) =>
      one.severity !== "info" && cited.endsWith(one.path)
    );
  return stale.filter((one) =>
    one.path !== SKILL_FILE || !isReported(one.cited!)
  );
}

function findIgnoredFiles(skill: ParsedSkill): RuleFinding[] {
  const { graph, home, folder, path, files } = skill;
  const workTree = graph.getWorkTree(home);
  if (files.length === 0 || !workTree.isTracked(path)) return [];
  const cited = new Set(findPathMentions(skill).map(({ path }) => path));
  const needed = files.filter((name) => {
    if (BUILD_OUTPUT.test(name) || name.includes(".local.")) return false;
    if (AUTHORED_FILE.test(name)) {
      return cited.has(name) || /^(?:scripts|references)\//.test(name);
    }
    const isDotfileOrJson = /(?:^|\/)\.|\.json$/.test(name);
    return cited.has(name) && !isWrittenBySkill(name, skill) &&
      !isDotfileOrJson;
  });
  return workTree.findIgnoredFiles(folder, needed).map((name) => ({
    message: `Git ignores ${name}, so other clones lack it`,
    hint: 'Find the pattern with "git check-ignore -v", and narrow it.',
  }));
}

/** The names of skills that teach how to write skills. */
const TUTORIAL_NAMES = [
  /(?:skill|plugin|command)s?-(?:creator|writer|builder)/,
  /(?:skill|plugin|command)s?-(?:development|authoring|structure)/,
  /(?:writ|creat)(?:e|ing)-(?:\w+-)?(?:skill|plugin)s?\b/,
];

/** A skill about writing skills is full of made-up paths and names, so its warnings become info. */
function softenForTutorial({ name }: ParsedSkill, found: RuleFinding[]) {
  if (!TUTORIAL_NAMES.some((pattern) => pattern.test(name))) return found;
  return found.map((one): RuleFinding =>
    one.severity === "error" ? one : { ...one, severity: "info" }
  );
}

export const FILE_RULES: BuiltInRule[] = [{
  id: "file-missing",
  severity: "error",
  reason:
    "A cited file does not exist. A link or a skill variable's path is an error. Other paths, and any in code blocks, are warnings. They are info if they may be in the user's project, or in a skill about writing skills. Globs, placeholders and examples pass.",
  bad: "See [the API](references/api.md).",
  good:
    "Write links as `[the API](references/api.md)`, and read `references/*.md`.",
  check: (skill) => softenForTutorial(skill, findMissingFiles(skill)),
}, {
  id: "file-ignored",
  severity: "warning",
  reason:
    "Git ignores a committed skill's page, script or asset, so other clones lack it. Needs git.",
  bad: "(.gitignore has lib/, and the skill has scripts/lib/util.py)",
  good: "(.gitignore has /lib/)",
  check: findIgnoredFiles,
}, {
  id: "file-case",
  severity: "error",
  reason: "The path works on macOS and Windows, but not Linux.",
  bad: "(SKILL.md links references/API.md; the file is references/api.md)",
  good: "(SKILL.md links references/api.md)",
  check: (skill) =>
    pickBroken(skill, "case").map(({ path, line, found, severity }) => ({
      line,
      severity,
      related: found,
      message: `${path} differs in letter case from the file`,
      hint: `Write ${relative(skill.folder, found!)}.`,
    })),
}, {
  id: "file-outside",
  severity: "warning",
  reason:
    "A published skill that is installed alone loses files outside its folder. Within a plugin, which is installed whole, this is info. Naming another skill passes, as does a project's skill citing project files.",
  bad: "(SKILL.md links ../../docs/api.md)",
  good: "(SKILL.md says: see references/api.md in the pdf skill)",
  check: (skill) => softenForTutorial(skill, findOutsideFiles(skill)),
}, {
  id: "path-stale",
  severity: "warning",
  reason:
    "A project's own skill or instruction file cites a moved or removed path. The path must be in backticks, a shell block or a hook's command, and have three or more parts and an existing folder. The skill's own script counts anywhere. A path passes if git ignores it, a deeper path ends with it, or the text calls it new, gone or an example.",
  bad: "(SKILL.md cites `src/db/client.ts`; the file is src/store/client.ts)",
  good: "(SKILL.md cites `src/store/client.ts`)",
  check: (skill) => softenForTutorial(skill, findStaleProjectPaths(skill)),
  checkProject: (context) => checkInstructions(context, findStalePaths),
}, {
  id: "link-broken",
  severity: "warning",
  reason:
    "A reference or instruction file links to a missing file. Templates, examples, assets and links without an extension pass.",
  bad: "(references/cloud.md links aws.md, which is gone)",
  good: "(references/cloud.md links aws.md, which lies beside it)",
  check: findDeadLinks,
  checkProject: (context) =>
    checkInstructions(context, findDeadInstructionLinks),
}, {
  id: "anchor-missing",
  severity: "info",
  strict: "warning",
  reason:
    "The linked heading is gone, though agents read the whole file anyway. Anchors follow GitHub's rules.",
  bad: "See [rollback](#roll-back).\n\n## Rolling back",
  good: "See [rollback](#rolling-back).\n\n## Rolling back",
  check: findDeadAnchors,
}, {
  id: "skill-missing",
  severity: "warning",
  strict: "warning",
  reason:
    'A cited skill was renamed or removed. That is certain for a path into a sibling, or kit:review where kit is this repository\'s plugin. Any other name is info, since it may be installed from elsewhere. Wording like "if installed" passes.',
  bad: "(SKILL.md says to use the `pdf-forms` skill; its sibling is pdf-tools)",
  good: "(SKILL.md says to use the `pdf-tools` skill)",
  check: (skill) => softenForTutorial(skill, findMissingSiblings(skill)),
}, {
  id: "path-backslash",
  severity: "warning",
  reason: "Backslashes work only on Windows; slashes work everywhere.",
  bad: "(SKILL.md says to run scripts\\build.ps1)",
  good: "(SKILL.md says to run scripts/build.ps1)",
  check: (skill) =>
    findOwnFiles(skill, resolveBackslashPath).map((
      { line, written, file },
    ) => ({
      line,
      message: `${written} has backslashes, so it works only on Windows`,
      hint: `Write ${file}.`,
    })),
}, {
  id: "path-absolute",
  severity: "warning",
  reason:
    "A path to the skill's file through someone's home fails on other machines.",
  bad: "(SKILL.md says to run /Users/me/kit/skills/mail/scripts/sort.sh)",
  good: "(SKILL.md says to run scripts/sort.sh)",
  check: (skill) =>
    findOwnFiles(skill, resolveHomePath).map(({ line, file }) => ({
      line,
      message: `${file} is named by a path of one machine`,
      hint: `Write ${file}, which starts at the skill's folder.`,
    })),
}];
