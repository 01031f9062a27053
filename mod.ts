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
export { readSkill, type SkillContents } from "./src/skills/contents.ts";
export { type CreateOptions, createSkill } from "./src/project/library.ts";
export type { Diagnostic, Severity } from "./src/skills/diagnostic.ts";
export { render } from "./src/project/library.ts";
export { type RenderOptions } from "./src/catalogue/render.ts";
export { type Catalogue } from "./src/skills/scan.ts";
export { scan } from "./src/project/library.ts";
export { type ScanOptions } from "./src/project/project.ts";
export {
  search,
  type SearchOptions,
  type SearchResults,
} from "./src/project/library.ts";
export type { ProjectOptions } from "./src/project/project.ts";
export type { Skill } from "./src/skills/skill.ts";
export type { Change } from "./src/skills/change.ts";
export type { HarnessName } from "./src/harnesses/harness.ts";
export { fix, type FixOptions, type FixReport } from "./src/lint/fix.ts";
export {
  lint,
  type LintOptions,
  type Report,
  updateBaseline,
} from "./src/lint/lint.ts";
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
  hitTicket,
  type Recorded,
} from "./src/tickets/record.ts";
export { type HitOptions } from "./src/tickets/evidence.ts";
export {
  listTickets,
  type TicketList,
  type TicketOptions,
} from "./src/tickets/store.ts";
export type { Lesson, Ticket } from "./src/tickets/ticket.ts";

export { suggest, type SuggestOptions } from "./src/project/library.ts";
export type { Suggestion } from "./src/match/suggest.ts";

export {
  evaluate,
  type EvaluateOptions,
  type Evaluation,
  type TriggerCase,
} from "./src/triggers/evaluate.ts";

export {
  type SkillUsage,
  type Usage,
  usage,
  type UsageOptions,
} from "./src/usage/usage.ts";
export type { HistoryOptions } from "./src/project/history.ts";

export {
  type Collection,
  type CollectOptions,
  collectTickets,
} from "./src/tickets/collect.ts";
export { mergeTickets } from "./src/tickets/merge.ts";
