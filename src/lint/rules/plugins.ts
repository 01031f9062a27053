// The skills that Claude Code will not load from a plugin.
import { child, dirname, isInside, resolve } from "../../host/paths.ts";
import { isFile } from "../../host/read.ts";
import { type Plugin, skillsAt } from "../../project/plugins.ts";
import { namedPaths } from "../../project/project.ts";
import { readText } from "../../skills/read.ts";
import { SKILL_FILE, walk } from "../../skills/walk.ts";
import { quote } from "../../text/escape.ts";
import { groupBy } from "../../text/group_by.ts";
import { lineCounter } from "../../text/lines.ts";
import type { FixableFinding } from "../built_in.ts";
import type { Graph } from "../graph/graph.ts";
import type { LintContext } from "../parsed_skill.ts";

/** Checks each plugin whose `skills` directory the run was asked for. */
export function checkPlugins(
  { graph, harnesses, project }: LintContext,
): FixableFinding[] {
  const named = namedPaths(project);
  const isAsked = ({ file, folder }: Plugin) =>
    dirname(file).endsWith(".claude-plugin") &&
    (named.length === 0 ||
      named.some((dir) => isInside(child(folder, "skills"), dir)));
  const homes = graph.skills.map(({ path }) => dirname(dirname(path)));
  const plugins = [
    ...new Set(homes.flatMap((home) => graph.pluginsAround(home))),
  ].filter(isAsked);
  const wantsNested = harnesses.some(({ name }) => name === "claude-code");
  return groupBy(plugins, ({ folder }) => folder).flatMap((same) => [
    ...same.flatMap((plugin) => deadEntries(plugin, graph)),
    ...unloaded(same, wantsNested),
  ]);
}

function deadEntries(
  { file, folder, skills }: Plugin,
  graph: Graph,
): FixableFinding[] {
  return skills.flatMap((entry) => {
    const target = resolve(folder, entry);
    const isThere = skillsAt(target).length > 0 ||
      graph.checkoutOf(folder).mayLack(target);
    if (isThere && entry.startsWith("./")) return [];
    const text = readText(file);
    const fault = isThere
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

/** A manifest and several entries of a marketplace may describe one folder. */
function unloaded(same: Plugin[], wantsNested: boolean): FixableFinding[] {
  const [{ folder, file }] = same;
  const path = child(folder, "skills");
  const isCovered = isFile(child(path, SKILL_FILE));
  if (!wantsNested && !isCovered) return [];
  const entries = ["skills", ...same.flatMap(({ skills }) => skills)];
  const loaded = new Set(
    entries.flatMap((to) => skillsAt(resolve(folder, to))),
  );
  const lost = walk([{ path, isNamed: false }], true).skills.filter((skill) =>
    !loaded.has(skill.path)
  );
  if (lost.length > 0 && isCovered) {
    const message = "Claude Code loads this in place of the skills below it";
    const hint = "Move it into a folder of its own.";
    return [{ path: child(path, SKILL_FILE), message, hint }];
  }
  return lost.map((skill) => ({
    path: child(skill.path, SKILL_FILE),
    related: file,
    message: "Claude Code skips a nested skill that its plugin does not list",
    hint: 'Add its folder to "skills" in the manifest, or move it up.',
  }));
}
