// The files that a SKILL.md names.
import { dirname, isInside, relative } from "../../host/paths.ts";
import { isHistory } from "../../project/fixtures.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import {
  deadAnchors,
  deadInstructionLinks,
  deadLinks,
} from "../graph/dead_links.ts";
import { type Mention, mentionsOf } from "../graph/mentions.ts";
import { type Broken, brokenMentions } from "../graph/references.ts";
import { absentSkills } from "../graph/siblings.ts";
import { stalePaths } from "../graph/stale_paths.ts";
import { AUTHORED, BUILT, isOutput } from "../graph/verdict.ts";
import { inInstructions } from "../instructions.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

const IN_HOME = /^(?:\/(?:Users|home)|[A-Z]:[\\/]Users)[\\/]/;

function brokenOfKind(kind: Broken["kind"], skill: ParsedSkill): Broken[] {
  return brokenMentions(skill).filter((mention) => mention.kind === kind);
}

/** Paths that climb to the same folder are one finding, with one remedy. */
function outsideFindings(skill: ParsedSkill): FixableFinding[] {
  const { graph, home, folder } = skill;
  const subjectOf = ({ path }: Broken) =>
    path.startsWith("../") ? dirname(path) : path;
  return groupBy(brokenOfKind("outside", skill), subjectOf).map((same) => {
    const [{ path, found = "", line, severity }, ...others] = same;
    const place = relative(folder, found);
    // A plugin is installed whole, so its skills may share files. A sibling's namesake is no such file.
    const isShared = (path === place || !isInside(found, home)) &&
      graph.pluginsAround(home).some((plugin) =>
        [found, folder].every((one) => isInside(one, plugin.folder))
      );
    const at = path === place ? "" : `, at ${place}`;
    const names = others.map(({ path }) => path.split("/").at(-1)).join(", ");
    return {
      line,
      severity: severity === "info" || isShared ? "info" : "warning",
      related: found,
      cited: path,
      subject: subjectOf(same[0]),
      message: `${path} is outside the skill${at}${names && `; also ${names}`}`,
      hint: "Copy it into the skill, or name the skill that has it.",
    };
  });
}

/** The first mention of each of the skill's files for which `fileOf` gives its name. */
function ownFiles(skill: ParsedSkill, fileOf: (one: Mention) => string) {
  const named = mentionsOf(skill).flatMap((mention) => {
    const file = fileOf(mention);
    if (!file || !skill.files.includes(file)) return [];
    const { line, kind } = mention.page.spotOf(mention);
    return kind === "comment" ? [] : { written: mention.written, file, line };
  });
  return distinctBy(named, ({ file }) => file);
}

function withBackslashes({ path, written }: Mention): string {
  return written.includes("\\") && !IN_HOME.test(written) ? path : "";
}

/** Leaves out the paths that another rule has told of. */
function staleInSkill(skill: ParsedSkill): FixableFinding[] {
  const { graph, path, folder, home, hooks } = skill;
  const pages = [...hooks, ...skill.pages].filter(({ name }) =>
    !isHistory(name)
  );
  const stale = stalePaths({ graph, folder, home, pages });
  if (stale.length === 0 || graph.ownerOf(path) !== "project") return [];
  const isTold = (cited: string) =>
    brokenMentions(skill).some((one) =>
      one.severity !== "info" && cited.endsWith(one.path)
    );
  return stale.filter(({ path, cited }) =>
    path !== pages[0].name || !isTold(cited!)
  );
}

function ignoredFiles(skill: ParsedSkill): FixableFinding[] {
  const { graph, home, folder, path, files } = skill;
  const checkout = graph.checkoutOf(home);
  if (files.length === 0 || !checkout.isTracked(path)) return [];
  const cited = new Set(mentionsOf(skill).map(({ path }) => path));
  const isNeeded = (name: string) =>
    AUTHORED.test(name)
      ? cited.has(name) || /^(?:scripts|references)\//.test(name)
      : cited.has(name) && !isOutput(name, skill) &&
        !/(?:^|\/)\.|\.json$/.test(name);
  const needed = files.filter((name) =>
    isNeeded(name) && !BUILT.test(name) && !name.includes(".local.")
  );
  return checkout.leftOut(folder, needed).map((name) => ({
    message: `Git ignores ${name}, so other clones lack it`,
    hint: 'Find the pattern with "git check-ignore -v", and narrow it.',
  }));
}

const TEACHES = [
  /(?:skill|plugin|command)s?-(?:creator|writer|builder|development|authoring|structure)/,
  /(?:writ|creat)(?:e|ing)-(?:\w+-)?(?:skill|plugin)s?\b/,
];

/** A skill about writing skills is full of made-up paths and names, so its warnings become info. */
function unlessTeaching(check: (skill: ParsedSkill) => FixableFinding[]) {
  return (skill: ParsedSkill): FixableFinding[] =>
    check(skill).map((one) =>
      one.severity !== "error" && TEACHES.some((name) => name.test(skill.name))
        ? { ...one, severity: "info" }
        : one
    );
}

export const FILES: BuiltIn[] = [{
  id: "file-missing",
  severity: "error",
  reason:
    "The agent is sent to a file that is not there. A link or a path from a skill variable is an error; any path in a code block, and any other in backticks or prose, is a warning; one that may be in the user's project is info. Globs, placeholders and examples pass. In a skill about writing skills, these warnings are info.",
  bad: "See [the API](references/api.md).",
  good:
    "Write links as `[the API](references/api.md)`, and read `references/*.md`.",
  check: unlessTeaching((skill) =>
    brokenOfKind("missing", skill).map(({ path, line, severity }) => ({
      line,
      severity,
      cited: path,
      message: `${path} is not ${
        /^\.\.\//.test(path) ? "there" : "in the skill"
      }`,
      hint: "Add the file, correct the path, or remove the mention.",
    }))
  ),
}, {
  id: "file-ignored",
  severity: "warning",
  reason:
    "The skill is committed, but git ignores one of its pages, scripts or assets, so every other clone lacks it. It needs git.",
  bad: "(.gitignore has lib/, and the skill has scripts/lib/util.py)",
  good: "(.gitignore has /lib/)",
  check: ignoredFiles,
}, {
  id: "file-case",
  severity: "error",
  reason: "The path works on macOS and Windows, and fails on Linux.",
  bad: "(SKILL.md links references/API.md; the file is references/api.md)",
  good: "(SKILL.md links references/api.md)",
  check: (skill) =>
    brokenOfKind("case", skill).map(({ path, line, found, severity }) => ({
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
    "The file is in a sibling skill or higher up in the repository, so it is gone once a published skill is installed alone. A project's own skill may cite the project's files, and a pointer to another skill by name passes. Within one plugin, which is installed whole, it is info.",
  bad: "(SKILL.md links ../../docs/api.md)",
  good: "(SKILL.md says: see references/api.md in the pdf skill)",
  check: unlessTeaching(outsideFindings),
}, {
  id: "path-stale",
  severity: "warning",
  reason:
    "A project's own skill or instruction file cites a path of the project that was moved or removed. It counts in backticks, a shell block or a hook's command, with three names or more, when its folder exists, git does not ignore it and no deeper path ends the same way. The skill's own script counts anywhere. A file that is to be created, is an example or is said to be gone passes.",
  bad: "(SKILL.md cites `src/db/client.ts`; the file is src/store/client.ts)",
  good: "(SKILL.md cites `src/store/client.ts`)",
  check: unlessTeaching(staleInSkill),
  checkProject: inInstructions(stalePaths),
}, {
  id: "link-broken",
  severity: "warning",
  reason:
    "A link in a reference or an instruction file leads to a file that is not there. Templates, examples and assets are not checked, nor are links with no extension.",
  bad: "(references/cloud.md links aws.md, which is gone)",
  good: "(references/cloud.md links aws.md, which lies beside it)",
  check: deadLinks,
  checkProject: inInstructions(deadInstructionLinks),
}, {
  id: "anchor-missing",
  severity: "info",
  strict: "warning",
  reason:
    "The link names a heading that was renamed or removed. Anchors are made as GitHub makes them. An agent reads the whole file anyway.",
  bad: "See [rollback](#roll-back).\n\n## Rolling back",
  good: "See [rollback](#rolling-back).\n\n## Rolling back",
  check: deadAnchors,
}, {
  id: "skill-missing",
  severity: "warning",
  strict: "warning",
  reason:
    'The agent is sent to a skill that was renamed or removed. That is certain for a path into a sibling\'s folder, and for kit:review where kit is a plugin of this repository. Any other name may be installed from elsewhere, so it is info. A sentence such as "if installed" passes.',
  bad: "(SKILL.md says to use the `pdf-forms` skill; its sibling is pdf-tools)",
  good: "(SKILL.md says to use the `pdf-tools` skill)",
  check: unlessTeaching(absentSkills),
}, {
  id: "path-backslash",
  severity: "warning",
  reason:
    "A path with backslashes works only on Windows. One with slashes works there too.",
  bad: "(SKILL.md says to run scripts\\build.ps1)",
  good: "(SKILL.md says to run scripts/build.ps1)",
  check: (skill) =>
    ownFiles(skill, withBackslashes).map(({ line, written, file }) => ({
      line,
      message: `${written} has backslashes, so it works only on Windows`,
      hint: `Write ${file}.`,
    })),
}, {
  id: "path-absolute",
  severity: "warning",
  reason:
    "The path leads through one person's home directory to the skill's own file, so it works on no other machine.",
  bad: "(SKILL.md says to run /Users/me/kit/skills/mail/scripts/sort.sh)",
  good: "(SKILL.md says to run scripts/sort.sh)",
  check: (skill) =>
    ownFiles(skill, ({ path, isAnchored, written }) => {
      if (!IN_HOME.test(written)) return "";
      const [, own] = path.split(`/${skill.folderName}/`);
      return isAnchored ? path : own ?? path.split("/").slice(-2).join("/");
    }).map(({ line, file }) => ({
      line,
      message: `${file} is named by a path of one machine`,
      hint: `Write ${file}, which starts at the skill's folder.`,
    })),
}];
