import russian from "./filing_tickets.ru.md" with { type: "text" };
import english from "../../.agents/skills/filing-tickets/SKILL.md" with {
  type: "text",
};
import { resolve } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { openProject } from "../project/project.ts";
import { directoryForNew, skillsGate } from "../project/writing.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { findTicketsFolder, type TicketOptions } from "./store.ts";

/** The name of the skill that teaches an agent to file tickets. */
export const FILING_SKILL = "filing-tickets";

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
  const skills = directoryForNew(project);
  const path = resolve(skills, FILING_SKILL, SKILL_FILE);
  const gate = skillsGate(project);
  gate.check(path);
  const created = !stat(path);
  gate.makeFolder(skills);
  // Asked only now, since tickets go beside the first directory that exists.
  const tickets = findTicketsFolder(options, dir);
  tickets.gate.makeFolder(tickets.folder);
  if (created) {
    gate.write(path, project.settings.lang === "ru" ? russian : english);
  }
  return { tickets: tickets.folder, path, created };
}
