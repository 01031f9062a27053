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

// Skills
export {
  type CreateOptions,
  createSkill,
  render,
  scan,
} from "./src/project/library.ts";
export {
  search,
  type SearchOptions,
  type SearchResults,
} from "./src/triggers/search.ts";
export { suggest, type SuggestOptions } from "./src/triggers/suggest.ts";
export type { RenderOptions } from "./src/catalogue/render.ts";
export type { HarnessName } from "./src/harnesses/harness.ts";
export type { Suggestion } from "./src/triggers/matching/verdict.ts";
export type { ProjectOptions, ScanOptions } from "./src/project/project.ts";
export type { Change } from "./src/skills/write_guard.ts";
export { readSkill, type SkillContents } from "./src/skills/contents.ts";
export type { Diagnostic, Severity } from "./src/skills/diagnostic.ts";
export type { Catalogue } from "./src/skills/scan.ts";
export type { Skill } from "./src/skills/skill.ts";
export type { Triggers } from "./src/skills/triggers.ts";

// Lint
export type { Comparison } from "./src/lint/base/summary.ts";
export { fix, type FixOptions, type FixReport } from "./src/lint/fix.ts";
export { lint, type Report, updateBaseline } from "./src/lint/lint.ts";
export type { Finding, LintedSkill, Rule } from "./src/lint/rule.ts";
export type { LintOptions } from "./src/lint/run.ts";

// Tickets
export {
  type Failure,
  type FailureOptions,
  type FailureReport,
  findFailures,
} from "./src/tickets/collect.ts";
export type { FailureExample } from "./src/history/failures.ts";
export type { HitOptions } from "./src/tickets/hits.ts";
export {
  improve,
  type Improvement,
  type ImproveOptions,
  type ImproveReport,
} from "./src/tickets/improve.ts";
export { initTickets, type TicketsSetup } from "./src/tickets/init.ts";
export type { Mention } from "./src/tickets/mentions.ts";
export { mergeTickets } from "./src/tickets/merge.ts";
export {
  type AddOptions,
  addTicket,
  closeTicket,
  hitTicket,
  type Recorded,
} from "./src/tickets/record.ts";
export {
  listTickets,
  type TicketList,
  type TicketOptions,
} from "./src/tickets/store.ts";
export type { Lesson, Ticket } from "./src/tickets/ticket.ts";

// Trigger tests, and usage
export {
  evaluate,
  type EvaluateOptions,
  type Evaluation,
  type TriggerCase,
} from "./src/triggers/evaluate.ts";
export type { HistoryOptions } from "./src/history/scope.ts";
export type { BroadPhrase } from "./src/history/usage/replay.ts";
export type { InstalledTwice } from "./src/history/usage/installed.ts";
export type { SkillSwitch, UnusedGroup } from "./src/history/usage/unused.ts";
export type { Owner } from "./src/project/owner.ts";
export {
  type SkillUsage,
  type Usage,
  usage,
  type UsageOptions,
} from "./src/history/usage/usage.ts";
