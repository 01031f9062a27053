import russian from "./filing_tickets.ru.md" with { type: "text" };
import english from "../../.agents/skills/filing-tickets/SKILL.md" with {
  type: "text",
};
import { dirname, resolve } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { makeFolder, writeAtomic } from "../host/write.ts";
import { openProject } from "../project/project.ts";
import { checkWritable, directoryForNew } from "../project/writing.ts";
import { SKILL_FILE } from "../skills/walk.ts";
import { type TicketOptions, ticketsFolder } from "./store.ts";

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

/** Makes the tickets folder, and puts the skill on filing tickets into `dir`. */
export function initTickets(
  dir?: string,
  options: TicketOptions & { lang?: "en" | "ru" } = {},
): TicketsSetup {
  const project = openProject(dir, options);
  const path = resolve(directoryForNew(project), FILING_SKILL, SKILL_FILE);
  checkWritable(project, path);
  const created = !stat(path);
  makeFolder(dirname(path));
  // Asked only now, since tickets go beside the first directory that exists.
  const tickets = ticketsFolder(options, dir);
  makeFolder(tickets);
  if (created) {
    writeAtomic(path, project.settings.lang === "ru" ? russian : english);
  }
  return { tickets, path, created };
}
