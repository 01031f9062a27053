// Finds where a skill sends the agent to another skill that is not there.
import { basename } from "../../host/paths.ts";
import { summaryOf } from "../../skills/skill.ts";
import { SKILL_FILE } from "../../skills/walk.ts";
import { lineOf, type ParsedSkill } from "../parsed_skill.ts";
import type { Family } from "./graph.ts";
import { namesInLists } from "./lists.ts";
import {
  isInForeignList,
  type Named,
  namesByNoun,
  namesByPointing,
  namesBySlash,
  namesInGroups,
  namesInPaths,
} from "./names.ts";
import { nearestSibling } from "./nearest.ts";
import { Page } from "./page.ts";
import { brokenMentions } from "./references.ts";

export interface Absent extends Omit<Named, "claim"> {
  /** The sibling that is most like it. */
  nearest?: string;
}

/** Commands that the harnesses have built in, and skills that they or their makers ship. */
export const BUILT_IN = new Set(
  "add-dir agents clear code-review compact config context cost docx doctor export feedback find-skills frontend-design help hooks init install-github-app login logout loop mcp mcp-builder memory model output-style pdf permissions plan plugin pptx pr-comments reload-plugins release-notes resume review rewind schedule security-review simplify skill-creator skill-installer skills status terminal-setup usage xlsx"
    .split(" "),
);
const MADE_UP =
  /^(?:my|your|some|example|foo|other|another|this|that|new|skill)(?:-(?:skill|name|command)s?)?$|^(?:my|your|some|example|foo)-|-(?:name|specific|based|related|level|style|like|only|driven)$/;
/** Each absent name once. A skill with no sibling may well have been copied alone. */
export function absentSkills(skill: ParsedSkill): Absent[] {
  const { graph, home } = skill;
  const family = graph.familyIn(home);
  if (family.size < 2) return [];

  // A dead link to the skill is already reported.
  const told = new Set(
    brokenMentions(skill).map(({ path }) => /^\.\.\/([^/]+)/.exec(path)?.[1]),
  );
  const absent: Absent[] = [];
  for (const { claim, ...named } of absentNames(skill, family)) {
    const { name } = named;
    if (told.has(name) || BUILT_IN.has(name) || MADE_UP.test(name)) continue;
    const nearest = nearestSibling(name, skill);
    if (
      (claim === "likely" && !nearest?.isClose) ||
      graph.repositoryOf(home).names.has(name)
    ) continue;
    told.add(name);
    absent.push({ ...named, nearest: nearest?.name });
  }
  return absent;
}

function absentNames(skill: ParsedSkill, { members }: Family): Named[] {
  const { graph, home, pages } = skill;
  // After a skill's own name, as in `/notes:save`, comes one of its commands.
  const isOurs = (plugin?: string) =>
    !plugin || graph.foldersAbove(home).some((folder) =>
      basename(folder).includes(plugin)
    ) ||
    (!members.has(plugin) && graph.repositoryOf(home).names.has(plugin));
  const context = { members, isOurs };
  const head = new Page(
    SKILL_FILE,
    summaryOf(skill),
    lineOf(skill, "description"),
  );
  const [body] = pages;
  return [
    ...namesByNoun(head, context),
    ...pages.flatMap((page) => namesByNoun(page, context)),
    ...[head, body].flatMap((
      page,
    ) => [...namesBySlash(page, context), ...namesByPointing(page, context)]),
    ...namesInLists(body, context),
    ...namesInGroups(body, skill),
    ...namesInPaths(skill, context),
  ].filter(({ path, line }) => {
    const page = pages.find(({ name }) => name === path)!;
    return line < page.firstLine || !isInForeignList(page, line);
  });
}
