// Sets a project up for tickets: their folder, and the skill on filing them.
import english from "../../.agents/skills/filing-tickets/SKILL.md" with {
  type: "text",
};
import { absolute, isInside, relative, resolve } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { stat } from "../host/read.ts";
import { openProject, type Project } from "../project/project.ts";
import {
  chooseTicketsPath,
  directoryForNewSkill,
  openTickets,
  skillsGuard,
} from "../project/writing.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import russian from "./filing_tickets.ru.md" with { type: "text" };
import type { TicketOptions } from "./store.ts";

/** The name of the skill that teaches an agent to file tickets. */
export const FILING_SKILL = "filing-tickets";

/** The folder that the skill's text names, in both languages. */
const USUAL_FOLDER = ".agents/tickets";

/** What {@linkcode initTickets} set up. */
export interface TicketsSetup {
  /** The tickets folder. */
  tickets: string;
  /** The `SKILL.md` that teaches an agent to file tickets. */
  path: string;
  /** False when that file already existed. It is never overwritten. */
  created: boolean;
}

/**
 * Makes the tickets folder, and puts the skill on filing tickets into `dir`.
 *
 * ```ts
 * import { initTickets } from "skillcat";
 * console.log(initTickets(".agents/skills").tickets);
 * ```
 */
export function initTickets(
  dir?: string,
  options: TicketOptions & { lang?: "en" | "ru" } = {},
): TicketsSetup {
  const project = openProject(dir, options);
  const { path, text, tickets } = planFilingSkill(project);
  const guard = skillsGuard(project);
  guard.check(path);
  const created = !stat(path);
  openTickets(project, tickets).guard.makeFolder(tickets);
  if (created) guard.write(path, text);
  return { tickets, path, created };
}

/** Returns the skill's file, and the tickets folder that will apply once it is written. */
export function planFilingSkill(
  project: Project,
): { path: string; text: string; tickets: string } {
  const skills = directoryForNewSkill(project);
  const tickets = chooseTicketsPath(project, skills);
  const text = project.settings.lang === "ru" ? russian : english;
  return {
    path: resolve(skills, FILING_SKILL, SKILL_FILE),
    text: text.replaceAll(USUAL_FOLDER, () => portablePath(tickets, project)),
    tickets,
  };
}

/** Spells a path from the project's root or from `~`, so that it works on other machines. */
function portablePath(folder: string, { root }: Project): string {
  const home = envIfAllowed(HOME) && absolute("~");
  const isInProject = isInside(folder, root) && root !== home;
  if (isInProject) return relative(root, folder) || ".";
  if (home && isInside(folder, home)) return `~/${relative(home, folder)}`;
  return folder;
}
