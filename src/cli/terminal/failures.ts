// What `ticket collect` prints.
import { localDate } from "../../text/date.ts";
import { plural } from "../../text/plural.ts";
import type { Failure, FailureReport } from "../../tickets/collect.ts";
import { print, printLine, ticketCommand } from "./output.ts";

/** `folder` is the tickets folder, if the user named one. */
export function printFailures(
  { failures, missingSkills, conversations }: FailureReport,
  folder?: string,
): void {
  failures.forEach(printFailure);
  if (missingSkills.length > 0) {
    print("Skills that agents asked for, and that do not exist", "bold");
    for (const { name, conversations } of missingSkills) {
      printLine(`  ${name}, in ${plural(conversations, "conversation")}`);
    }
    print("");
  }
  const read = `Read ${plural(conversations, "conversation")}`;
  if (failures.length === 0) {
    return print(`${read}: no failure recurs that has no ticket.`);
  }
  const add = ticketCommand(["add", "TITLE", "--failure", "KEY"], folder);
  print(`${read}: ${plural(failures.length, "recurring failure")}.`);
  printLine(
    `Most are only the work itself. File one that has a lesson: ${add}`,
  );
}

function printFailure(failure: Failure): void {
  const { key, command, error, conversations, last, ticket } = failure;
  const count = plural(conversations, "conversation");
  printLine(
    `${key}  ${command}: ${count}, the last on ${localDate(last)}`,
    "bold",
  );
  printLine(`  ${error}`);
  if (ticket) {
    printLine(`  It came back after the lesson of ${ticket}.`, "warning");
  }
  for (const { command, error, next } of failure.examples) {
    printLine(`    $ ${command}`, "dim");
    printLine(`      ${error}`, "dim");
    for (const line of next) printLine(`      then: ${line}`, "dim");
  }
  print("");
}
