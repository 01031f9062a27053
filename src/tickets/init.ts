import russian from "./filing_tickets.ru.md" with { type: "text" };
import english from "../../.agents/skills/filing-tickets/SKILL.md" with {
  type: "text",
};
import { absolute, isInside, relative, resolve } from "../host/paths.ts";
import { envIfAllowed, HOME } from "../host/process.ts";
import { stat } from "../host/read.ts";
import { openProject, type Project } from "../project/project.ts";
import {
  directoryForNew,
  openTickets,
  skillsGuard,
  ticketsIn,
} from "../project/writing.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import type { TicketOptions } from "./store.ts";

/** The name of the skill that teaches an agent to file tickets. */
export const FILING_SKILL = "filing-tickets";

/** The folder that the skill's two texts name. */
const USUAL_FOLDER = ".agents/tickets";

/** What {@linkcode initTickets} set up. */
export interface TicketsSetup {
  /** The tickets folder. */
  tickets: string;
  /** The `SKILL.md` that teaches an agent to file tickets. */
  path: string;
  /** False when that file was there; it is never overwritten. */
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

/** The skill's file, which names the folder that tickets have once it is there. */
export function planFilingSkill(
  project: Project,
): { path: string; text: string; tickets: string } {
  const skills = directoryForNew(project);
  const tickets = ticketsIn(project, skills);
  const text = project.settings.lang === "ru" ? russian : english;
  return {
    path: resolve(skills, FILING_SKILL, SKILL_FILE),
    text: text.replaceAll(USUAL_FOLDER, () => asWritten(tickets, project)),
    tickets,
  };
}

/** Without this machine's path, where that can be. */
function asWritten(folder: string, { root }: Project): string {
  const home = envIfAllowed(HOME) && absolute("~");
  const isInProject = isInside(folder, root) && root !== home;
  if (isInProject) return relative(root, folder) || ".";
  return home && isInside(folder, home)
    ? `~/${relative(home, folder)}`
    : folder;
}
