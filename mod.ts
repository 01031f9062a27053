/**
 * Scans agent skills, renders the catalogue that goes into a prompt, lints
 * skills, and grows them from tickets.
 * Everything here is synchronous, prints nothing and never exits.
 *
 * ```ts
 * import { render, scan } from "skillcat";
 *
 * const catalogue = scan(".agents/skills");
 * console.log(render(catalogue));
 * ```
 *
 * @module
 */
export { readSkill, type SkillContents } from "./src/catalogue/contents.ts";
export { type CreateOptions, createSkill } from "./src/catalogue/create.ts";
export type { Diagnostic, Severity } from "./src/catalogue/diagnostic.ts";
export { render, type RenderOptions } from "./src/catalogue/render.ts";
export {
  type Catalogue,
  scan,
  type ScanOptions,
} from "./src/catalogue/scan.ts";
export {
  search,
  type SearchOptions,
  type SearchResults,
} from "./src/catalogue/search.ts";
export type { Skill } from "./src/catalogue/skill.ts";
export type { Change } from "./src/catalogue/change.ts";
export type { HarnessName } from "./src/harness/table.ts";
export { fix, type FixOptions, type FixReport } from "./src/lint/fix.ts";
export { lint, type LintOptions, type Report } from "./src/lint/lint.ts";
export type { Finding, LintedSkill, Rule } from "./src/lint/rule.ts";
export {
  improve,
  type Improvement,
  type ImproveOptions,
  type ImproveReport,
} from "./src/tickets/improve.ts";
export { initTickets, type TicketsSetup } from "./src/tickets/init.ts";
export {
  addTicket,
  closeTicket,
  type HitOptions,
  hitTicket,
  type Recorded,
} from "./src/tickets/record.ts";
export {
  listTickets,
  type TicketList,
  type TicketOptions,
} from "./src/tickets/store.ts";
export type { Lesson, Ticket } from "./src/tickets/ticket.ts";
