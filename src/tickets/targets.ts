// The skills and the file to which lessons may go.
import { absolute, basename, isInside, relative } from "../host/paths.ts";
import { followLinks } from "../host/read.ts";
import type { Matcher } from "../triggers/matching/matcher.ts";
import { thoroughMatcher } from "../triggers/matching/search.ts";
import { generatorMark } from "../project/generated.ts";
import { ownerFinder } from "../project/owner.ts";
import type { Project } from "../project/project.ts";
import { namedFileGuard } from "../project/writing.ts";
import type { WriteGuard } from "../skills/write_guard.ts";
import { readWhole } from "../skills/read.ts";
import type { SkillSet } from "../skills/scan.ts";
import type { Skill } from "../skills/skill.ts";
import { textLink } from "../skills/text_links.ts";
import { quote } from "../text/escape.ts";
import { onceEach } from "../text/once_each.ts";
import { FILING_SKILL } from "./init.ts";

/** A skill, or the file for the lessons that fit none. */
export type Target = Pick<Skill, "name" | "description" | "path">;

export interface Targets {
  skills: Skill[];
  /** Has the skills that may be chosen for a ticket that names none. */
  matcher: Matcher;
  /** Why a lesson there would not last, as in "is installed from elsewhere, so…". */
  whyLeftAlone(target: Target): string | undefined;
  into?: Target & { guard: WriteGuard };
}

/** `into` is the file that the user named. Throws when no lesson may go there. */
export function findTargets(
  project: Project,
  { skills, diagnostics }: SkillSet,
  into?: string,
): Targets {
  const open = skills.filter(({ hidden, name }) =>
    !hidden && name !== FILING_SKILL
  );
  const ownerOf = ownerFinder(project, ({ path, message }) => {
    throw new Error(
      `Cannot tell whether the skill is installed. ${path}: ${message}`,
    );
  });
  const whyLeftAlone = onceEach((target: Target) => {
    if (ownerOf(target) === "installed") {
      return "is installed from elsewhere, so an update would erase the lesson";
    }
    const mark = generatorMark(readWhole(target.path).text ?? "");
    return mark &&
      `is generated (${quote(mark)}), so its generator would erase the lesson`;
  });
  return {
    skills,
    matcher: thoroughMatcher(open, diagnostics),
    whyLeftAlone,
    into: into === undefined
      ? undefined
      : openFile(project, into, whyLeftAlone),
  };
}

/** Markdown, or a harness's file of rules, such as `.cursorrules`. */
const INSTRUCTIONS = /\.(?:md[cx]?|markdown|[a-z]+rules|goosehints)$/i;

function openFile(
  project: Project,
  written: string,
  whyLeftAlone: Targets["whyLeftAlone"],
): Targets["into"] {
  if (written.trim() === "") throw new RangeError("--into needs a file's name");
  const path = absolute(written, project.cwd);
  const file = {
    // The name goes into tickets, which others read on other machines.
    name: isInside(path, project.top)
      ? relative(project.root, path)
      : basename(path),
    description: "General instructions, for a lesson that fits no skill",
    path,
    guard: namedFileGuard(project, path),
  };
  file.guard.check(path);
  const other = [path, followLinks(path)].find((one) =>
    !INSTRUCTIONS.test(one)
  );
  if (other) {
    throw new RangeError(
      `--into takes a Markdown file such as AGENTS.md, and ${other} is none`,
    );
  }
  const reason = whyLeftAlone(file);
  const problem = reason ? `It ${reason}` : textLink(path)?.message;
  if (problem) throw new Error(`Cannot change ${path}: ${problem}`);
  return file;
}
