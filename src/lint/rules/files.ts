// The files that a SKILL.md names.
import { child, dirname, isInside, relative } from "../../host/paths.ts";
import { peek } from "../../host/read.ts";
import { didYouMean } from "../../text/did_you_mean.ts";
import { quote } from "../../text/escape.ts";
import { distinctBy, groupBy } from "../../text/group_by.ts";
import { indexBy } from "../../text/group_by.ts";
import type { BuiltIn, FixableFinding } from "../built_in.ts";
import { deadLinks } from "../graph/dead_links.ts";
import { isInHome, type Mention, mentionsOf } from "../graph/mentions.ts";
import { type Broken, brokenMentions } from "../graph/references.ts";
import { absentSkills } from "../graph/siblings.ts";
import { stalePaths } from "../graph/stale_paths.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

function brokenOfKind(kind: Broken["kind"], skill: ParsedSkill): Broken[] {
  return brokenMentions(skill).filter((mention) => mention.kind === kind);
}

/** Paths that climb to the same folder are one finding, with one remedy. */
function outsideFindings(skill: ParsedSkill): FixableFinding[] {
  const mentions = brokenOfKind("outside", skill);
  return groupBy(
    mentions,
    ({ found, path }) => `${dirname(found!)} ${path.startsWith("../") || path}`,
  ).map((same) => {
    const [{ path, found, line, severity }, ...others] = same;
    const place = relative(skill.folder, found!);
    const more = others.length > 0
      ? `; also ${others.map(({ path }) => path.split("/").at(-1)).join(", ")}`
      : "";
    return {
      line,
      severity:
        severity === "info" || (path === place && isInPlugin(found!, skill))
          ? "info"
          : "warning",
      related: found,
      subject: path.startsWith("../") ? dirname(path) : path,
      message: `${path} is outside the skill${
        path === place ? "" : `, at ${place}`
      }${more}`,
      hint: "Copy it into the skill, or name the skill that has it.",
    };
  });
}

/** A plugin is installed whole, so its skills may share files. */
function isInPlugin(path: string, { graph, home }: ParsedSkill): boolean {
  return graph.foldersAbove(home).some((folder) =>
    isInside(path, folder) && peek(child(folder, ".claude-plugin"))
  );
}

/** The first mention of each of the skill's files for which `fileOf` gives its name. */
function ownFiles(
  skill: ParsedSkill,
  fileOf: (mention: Mention) => string | false,
): (Mention & { file: string })[] {
  const there = new Set(skill.files);
  const named = mentionsOf(skill).flatMap((mention) => {
    const file = fileOf(mention);
    return file && there.has(file) ? { ...mention, file } : [];
  });
  return distinctBy(named, ({ file }) => file);
}

export const FILES: BuiltIn[] = [{
  id: "file-missing",
  severity: "error",
  reason:
    "The agent is sent to a file that is not there. A link or a path from a skill variable is an error; a path in backticks, prose or a fence is a warning; one that may be in the user's project is info. Globs, placeholders and examples pass.",
  bad: "See [the API](references/api.md).",
  good:
    "Write links as `[the API](references/api.md)`, and read `references/*.md`.",
  check: (skill) =>
    brokenOfKind("missing", skill).map(({ path, line, severity }) => ({
      line,
      severity,
      message: `${path} is not ${
        path.startsWith("../") ? "there" : "in the skill"
      }`,
      hint: "Add the file, correct the path, or remove the mention.",
    })),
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
  check: outsideFindings,
}, {
  id: "path-stale",
  severity: "warning",
  reason:
    "A project's own skill cites a path of the project that was moved or removed. It counts in backticks, with three names or more, when its folder exists, git does not ignore it and no deeper path ends the same way. The skill's own script counts anywhere. A file that is to be created, or is an example, passes.",
  bad: "(SKILL.md cites `src/db/client.ts`; the file is src/store/client.ts)",
  good: "(SKILL.md cites `src/store/client.ts`)",
  check: (skill) =>
    stalePaths(skill).map(({ page, line, path, successor }) => ({
      path: page,
      line,
      subject: path,
      message: `${path} is not in the project`,
      hint: successor
        ? `Write ${successor}, if the file has moved there.`
        : "Correct the path, or remove the mention.",
    })),
}, {
  id: "link-broken",
  severity: "warning",
  reason:
    "A link in a reference leads to a file that is not there. Templates, examples and assets are not checked, nor are links with no extension.",
  bad: "(references/cloud.md links aws.md, which is gone)",
  good: "(references/cloud.md links aws.md, which lies beside it)",
  check: (skill) =>
    deadLinks(skill).filter(({ anchor }) => !anchor).map((
      { page, line, target },
    ) => ({
      path: page.name,
      line,
      message: `The link to ${target} leads nowhere`,
      hint: "Add the file, correct the path, or remove the link.",
    })),
}, {
  id: "anchor-missing",
  severity: "warning",
  reason:
    "The link names a heading that was renamed or removed. Anchors are made as GitHub makes them. In a reference with ten such links, which was likely copied from a site, it is info.",
  bad: "See [rollback](#roll-back).\n\n## Rolling back",
  good: "See [rollback](#rolling-back).\n\n## Rolling back",
  check(skill) {
    const dead = deadLinks(skill).filter(({ anchor }) => anchor);
    const byPage = indexBy(dead, ({ page }) => page.name);
    return dead.map(({ page, line, target, anchor, anchors }, at) => ({
      severity: page !== skill.pages[0] && byPage.get(page.name)!.length >= 10
        ? "info"
        : undefined,
      path: page.name,
      line,
      subject: `${target}#${anchor}`,
      message: `${target} has no heading for #${anchor}${
        at < 20 && anchors!.size < 1000
          ? didYouMean(anchor!, [...anchors!])
          : ""
      }`,
      hint: "Link to the heading as it is now.",
    }));
  },
}, {
  id: "skill-missing",
  severity: "warning",
  reason:
    'The agent is sent to a skill that was renamed or removed. It is looked for in the whole repository. A skill with no siblings passes, as does a sentence such as "if installed".',
  bad: "(SKILL.md says to use the `pdf-forms` skill; its sibling is pdf-tools)",
  good: "(SKILL.md says to use the `pdf-tools` skill)",
  check: (skill) =>
    absentSkills(skill).map(({ name, path, line, nearest }) => ({
      path,
      line,
      subject: name,
      message: `No skill is named ${quote(name)}${
        nearest ? `. The nearest is ${quote(nearest)}` : ""
      }`,
      hint: "Correct the name, or say that the skill comes from elsewhere.",
    })),
}, {
  id: "path-backslash",
  severity: "warning",
  reason:
    "A path with backslashes works only on Windows. One with slashes works there too.",
  bad: "(SKILL.md says to run scripts\\build.ps1)",
  good: "(SKILL.md says to run scripts/build.ps1)",
  check: (skill) =>
    ownFiles(
      skill,
      ({ path, written }) =>
        written.includes("\\") && !isInHome(written) && path,
    ).map(({ line, written, file }) => ({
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
    ownFiles(
      skill,
      ({ path, isAnchored, written }) =>
        isInHome(written) &&
        (isAnchored ? path : path.split(`/${skill.folderName}/`)[1] ??
          path.split("/").slice(-2).join("/")),
    )
      .map(({ line, file }) => ({
        line,
        message: `${file} is named by a path of one machine`,
        hint: `Write ${file}, which starts at the skill's folder.`,
      })),
}];
