// Plans the skill that files tickets, which `init` adds to a project.
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { findSkills, openProject } from "../project/project.ts";
import { findStrays } from "../project/strays.ts";
import type { Change } from "../skills/change.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { FILING_SKILL, planFilingSkill } from "../tickets/init.ts";

const HOW_TO_ADD_FILING_SKILL =
  '"skillcat ticket init" adds the skill with which agents file tickets, so that skills grow from what goes wrong.';

/**
 * Returns the change that adds the skill for filing tickets, or advice on adding it, or
 * neither if the project has it. Only a first `init` adds it, because the team may
 * have removed it since.
 */
export function planFiling(
  root: string,
  isFirst: boolean,
): { change?: Change; advice?: string[] } {
  const context = { isShared: true, ignoresVariables: true };
  const project = openProject([], { cwd: root }, context);
  const dirs = project.dirs.filter(({ origin }) => origin !== "personal");
  const { skills, excluded } = findSkills({ ...project, dirs });
  const isFilingSkill = ({ name }: { name: string }) => name === FILING_SKILL;
  if ([...skills, ...excluded].some(isFilingSkill)) return {};
  if (!isFirst) return { advice: [HOW_TO_ADD_FILING_SKILL] };
  // A copy in an unread directory counts, because this init adds that to the settings.
  if (findStrays(project, []).found.skills.some(isFilingSkill)) return {};
  try {
    const { path, text } = planFilingSkill(project);
    new WriteGuard({ confined: [root] }).check(path);
    return tryStat(path) ? {} : { change: { path, after: text } };
  } catch (error) {
    const reason = `No skill for tickets was added. ${errorMessage(error)}`;
    return { advice: [reason, HOW_TO_ADD_FILING_SKILL] };
  }
}
