// Words the notice that some tickets are ripe.
import type { Language } from "../catalogue/layout.ts";
import type { TicketFile } from "./ticket.ts";

const BRIEF_COMMAND = '"skillcat improve --brief"';

/** Returns what the hook and `doctor` tell a person, or undefined when no ticket is ripe. */
export function formatRipeNotice(
  files: TicketFile[],
  lang: Language = "en",
): string | undefined {
  const { length } = files.filter(({ ticket }) => ticket.ripe);
  if (length === 0) return undefined;
  if (lang === "ru") {
    return `Созревших тикетов: ${length}. Попросите агента выполнить то, что выведет ${BRIEF_COMMAND}.`;
  }
  const tickets = length === 1 ? "1 ticket is" : `${length} tickets are`;
  return `${tickets} ripe for a lesson. Ask your agent to follow ${BRIEF_COMMAND}.`;
}
