// The skill that files tickets, as a part of the set-up to commit.
import { errorMessage } from "../host/runtime.ts";
import { tryStat } from "../host/read.ts";
import { findSkills, openProject } from "../project/project.ts";
import { findStrays } from "../project/strays.ts";
import type { Change } from "../skills/change.ts";
import { WriteGuard } from "../skills/write_guard.ts";
import { FILING_SKILL, planFilingSkill } from "../tickets/init.ts";

/** Neither, when the project has the skill. */
export interface FilingPlan {
  change?: Change;
  /** Why it is not added, and how to add it. */
  advice?: string[];
}

const OFFER =
  '"skillcat ticket init" adds the skill with which agents file tickets, so that skills grow from what goes wrong.';

/** Only a first `init` adds it: after that, the team may have removed it. */
export function planFiling(root: string, isFirst: boolean): FilingPlan {
  const context = { isShared: true, ignoresVariables: true };
  const project = openProject([], { cwd: root }, context);
  const own = project.dirs.filter(({ origin }) => origin !== "personal");
  const { skills, excluded } = findSkills({ ...project, dirs: own });
  const names = [...skills, ...excluded].map(({ name }) => name);
  if (names.includes(FILING_SKILL)) return {};
  if (!isFirst) return { advice: [OFFER] };
  // This init is about to add the directories of such skills to the settings.
  const { found } = findStrays(project, []);
  if (found.skills.some(({ name }) => name === FILING_SKILL)) return {};
  try {
    const { path, text } = planFilingSkill(project);
    new WriteGuard({ confined: [root] }).check(path);
    return tryStat(path) ? {} : { change: { path, after: text } };
  } catch (error) {
    const reason = `No skill for tickets was added. ${errorMessage(error)}`;
    return { advice: [reason, OFFER] };
  }
}
