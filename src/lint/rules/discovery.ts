// Rules about which skills get found and loaded. The scan makes most of these findings,
// so most rules here have no check.
import {
  child,
  dirname,
  isInside,
  relative,
  resolve,
} from "../../host/paths.ts";
import { isFile, linkTarget, tryStat } from "../../host/read.ts";
import { copyFinder, findCopyDifferences } from "../../project/copies.ts";
import { findPersonalDirs } from "../../project/directories.ts";
import {
  type DeclaredPlugin,
  listPluginSkills,
} from "../../project/plugins.ts";
import { namedPaths } from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { SKILL_FILE, walkDirectories } from "../../skills/walk.ts";
import { digest } from "../../text/digest.ts";
import { quote } from "../../text/escape.ts";
import { groupBy } from "../../text/group_by.ts";
import { lineCounter } from "../../text/lines.ts";
import { excerpt } from "../../text/secrets.ts";
import { type BuiltInRule, type RuleFinding, scanRule } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";
import type { LintContext, ParsedSkill } from "../parsed_skill.ts";

export const DISCOVERY_RULES: BuiltInRule[] = [{
  ...scanRule("no-skills"),
  reason: "The path is probably wrong, so the run must not pass.",
  bad: "(lint is given an empty directory)",
  good: "(lint is given the directory that holds the skills' folders)",
}, {
  ...scanRule("directory-missing"),
  reason: "A path that you name must exist.",
  bad: "(lint is given skils/, a mistyped path)",
  good: "(lint is given skills/)",
}, {
  ...scanRule("directory-is-skill"),
  reason: "A SKILL.md beside the skills' folders is never listed.",
  bad: "(skills/SKILL.md beside skills/tidy/SKILL.md)",
  good: "(skills/README.md beside skills/tidy/SKILL.md)",
}, {
  ...scanRule("wrong-file-name"),
  reason:
    "Harnesses load only a file named exactly SKILL.md, in its own folder.",
  bad: "(skills/tidy/skill.md, or skills/tidy.md with front matter)",
  good: "(skills/tidy/SKILL.md)",
  fixes: true,
}, {
  ...scanRule("too-deep"),
  reason:
    "Several harnesses, and skillcat without --recursive, look only one folder deep.",
  bad: "(skills/data/explain/SKILL.md)",
  good: "(skills/explain/SKILL.md)",
}, {
  id: "plugin-skill-lost",
  severity: "warning",
  reason:
    "A skills entry in a Claude plugin's manifest or marketplace must start with ./ and lead to a skill or a skills directory. A SKILL.md directly in skills/ hides those below. --harness claude-code also reports unlisted nested skills.",
  bad: "(plugin.json lists ./skills/ops/deploy, which is now ./skills/deploy)",
  good: "(plugin.json lists ./skills/deploy)",
  checkProject: checkPlugins,
}, {
  ...scanRule("dangling-link"),
  reason:
    "A broken symbolic link hides a skill or its file. One into node_modules is info.",
  bad: "(skills/old links to a folder that is gone)",
  good: "(skills/tidy links to a folder elsewhere)",
  check: ({ contents }) =>
    contents.filter(({ kind }) => !kind).map(({ path }) => ({
      path,
      cited: linkTarget(path),
      message: `The link to ${quote(linkTarget(path) ?? "")} leads nowhere`,
      hint: "Point it at the file, or remove it.",
    })),
}, {
  ...scanRule("link-as-text"),
  reason:
    "With core.symlinks=false, the Windows default, git clones a link as text, which hides the skill.",
  bad: "(skills/tidy is a file that holds ../../kit/tidy)",
  good: "(skills/tidy links to ../../kit/tidy)",
}, {
  ...scanRule("duplicate-name"),
  reason:
    "Only the first skill of a name is listed. Across directories that may be intended, so it is a warning. Copies for different harnesses pass. With --recursive, a copy in another directory passes as a mirror or translation.",
  bad: "(skills/a and skills/b both have name: deploy)",
  good: "(en/deploy and ru/deploy both have name: deploy)",
}, {
  ...scanRule("copies-differ"),
  reason:
    "Each harness loads its own copy, so agents get different instructions. All files are compared, ignoring harness names and folders, line ends, and stubs that point to the source.",
  bad: "(.agents/skills/ui and .claude/skills/ui have different steps)",
  good: "(one says Codex where the other says Claude)",
  check: checkCopies,
}, {
  ...scanRule("unreadable"),
  reason: "An unreadable file cannot be used or checked.",
  bad: "(SKILL.md is a folder or a pipe, or its mode forbids reading)",
  good: "(SKILL.md is a plain file)",
  check: ({ contents }) =>
    contents.filter(({ failure }) => failure).map(({ path, failure }) => ({
      path,
      severity: "warning",
      message: `Not checked: ${failure}`,
      hint: "Make it readable, or move it nearer to SKILL.md.",
    })),
}, {
  ...scanRule("unwritable"),
  reason: "A fix could not be written, so the run must not pass.",
  bad: "(--fix in a folder that is read-only)",
  good: "(--fix in a folder that may be written)",
}, {
  ...scanRule("file-too-large"),
  reason: "Neither lint nor an agent reads text over 5 MiB.",
  bad: "(references/dump.md has 6 MiB)",
  good: "(references/dump.md has 1 MiB)",
}, {
  ...scanRule("depth-limit"),
  reason: "--recursive stops 8 levels down.",
  bad: "(a folder 9 levels down)",
  good: "(a skill 8 levels down)",
}, {
  ...scanRule("folder-limit"),
  reason: "A search stops at 200,000 folders, so a wrong path cannot stall it.",
  bad: "(lint --recursive is given a whole disk)",
  good: "(lint --recursive is given a repository)",
}];

/** Copies that differ get one finding, in the linted copy that differs from the most others. A tie goes to the last. */
function checkCopies(skill: ParsedSkill): RuleFinding[] {
  const { graph, home } = skill;
  const findCopies = graph.once(
    "copies",
    () => copyFinder(graph.skills, findPersonalDirs()),
  );
  const all = [skill.path, ...findCopies(skill)];
  if (all.length === 1) return [];
  const workTree = graph.getWorkTree(home);
  const compare = (path: string, other: string) =>
    findCopyDifferences(path, other)
      .filter(({ paths }) => !paths.some((file) => workTree.ignores(file)));
  // Gives a list of differences for each copy that `path` differs from.
  const compareWithOthers = (path: string) =>
    graph.once(`drift ${path}`, () =>
      all.filter((other) => other !== path)
        .map((other) => compare(path, other))
        .filter((found) => found.length > 0));
  const order = graph.once(
    "order",
    () => new Map(graph.skills.map(({ path }, at) => [path, at])),
  );
  const oddOneOut = all.filter((path) => order.has(path)).sort((a, b) =>
    compareWithOthers(a).length - compareWithOthers(b).length ||
    order.get(a)! - order.get(b)!
  ).at(-1);
  if (oddOneOut !== skill.path) return [];
  const [found] = compareWithOthers(skill.path);
  if (!found) return [];

  const [{ paths: [own, related], line, other }] = found;
  const name = relative(workTree.top, related);
  let message = `This copy differs from ${name}`;
  if (!tryStat(own)) message = `This copy lacks what the other has in ${name}`;
  else if (!tryStat(related)) message += ", which is missing";
  else if (other) message += `, which has ${quote(excerpt(other, 100))}`;
  return [{
    path: tryStat(own) && own,
    line,
    related,
    subject: digest(found.flatMap(({ unshared }) => unshared).join("\n")),
    message,
    hint: "Make the copies equal, or make one a link to the other.",
  }];
}

/** Checks each Claude Code plugin whose `skills` directory the run covers. */
function checkPlugins({ graph, harnesses, project }: LintContext) {
  const named = namedPaths(project);
  const isCovered = ({ folder }: DeclaredPlugin) =>
    named.length === 0 ||
    named.some((dir) => isInside(child(folder, "skills"), dir));
  const homes = graph.skills.map(({ path }) => dirname(dirname(path)));
  const all = new Set(homes.flatMap((home) => graph.listPlugins(home)));
  const plugins = [...all]
    .filter(({ file }) => dirname(file).endsWith(".claude-plugin"))
    .filter(isCovered);
  const reportsNested = harnesses.some(({ name }) => name === "claude-code");
  // A manifest and several entries of a marketplace may describe one folder.
  return groupBy(plugins, ({ folder }) => folder).flatMap((group) => [
    ...group.flatMap((plugin) => findBadPluginEntries(plugin, graph)),
    ...findUnloadedSkills(group, reportsNested),
  ]);
}

function findBadPluginEntries(
  { file, folder, skills }: DeclaredPlugin,
  graph: Graph,
) {
  return skills.flatMap((entry): RuleFinding | [] => {
    const target = resolve(folder, entry);
    const exists = listPluginSkills(target).length > 0 ||
      graph.getWorkTree(folder).mayExistElsewhere(target);
    if (exists && entry.startsWith("./")) return [];
    const text = readText(file);
    const fault = exists
      ? "lacks ./, so Claude Code refuses the plugin"
      : "leads to no skill's folder";
    return {
      path: file,
      line: lineCounter(text)(text.indexOf(quote(entry))),
      cited: entry,
      message: `The entry ${quote(entry)} ${fault}`,
      hint: "Write ./ and the folder that holds the SKILL.md, or remove it.",
    };
  });
}

function findUnloadedSkills(
  group: DeclaredPlugin[],
  reportsNested: boolean,
): RuleFinding[] {
  const [{ folder, file }] = group;
  const dir = child(folder, "skills");
  const hasLooseFile = isFile(child(dir, SKILL_FILE));
  if (!reportsNested && !hasLooseFile) return [];
  const entries = ["skills", ...group.flatMap(({ skills }) => skills)];
  const loaded = new Set(
    entries.flatMap((entry) => listPluginSkills(resolve(folder, entry))),
  );
  const skillsDir = { path: dir, isNamed: false, project: folder };
  const lost = walkDirectories([skillsDir], true).skills
    .filter(({ path }) => !loaded.has(path));
  if (lost.length > 0 && hasLooseFile) {
    const message = "Claude Code loads this in place of the skills below it";
    const hint = "Move it into a folder of its own.";
    return [{ path: child(dir, SKILL_FILE), message, hint }];
  }
  return lost.map(({ path }) => ({
    path: child(path, SKILL_FILE),
    related: file,
    message: "Claude Code skips a nested skill that its plugin does not list",
    hint: 'Add its folder to "skills" in the manifest, or move it up.',
  }));
}
