import { draftTriggers } from "../drafts/draft.ts";
import { openProject } from "../project/project.ts";
import { SCAN_FLAGS } from "../settings/options.ts";
import { printableLine } from "../text/escape.ts";
import { plural } from "../text/plural.ts";
import { command, DRY_RUN, USER } from "./command.ts";
import { printDiff } from "./terminal/diff.ts";
import { note, noteDiagnostics, print, printLine } from "./terminal/output.ts";

export default command({
  operands: "[DIR…]",
  summary: "Draft triggers for the skills that have none",
  example: 'triggers --with "claude -p"',
  flags: {
    with: { value: "COMMAND", help: "Have this command draft them" },
    timeout: { value: "N", help: "Seconds for each batch. Default: 120" },
    ...DRY_RUN,
    ...USER,
    ...SCAN_FLAGS,
  },
  run(dirs, values) {
    const { path, skills, brief, drafts, failure, change, diagnostics } =
      draftTriggers(dirs, { ...values, onProgress: noteProgress });
    const code = noteDiagnostics(diagnostics, openProject(dirs, values).dirs);
    if (skills.length === 0) {
      const more = values.user
        ? ""
        : " --user takes personal and plugin skills.";
      note(`Nothing to do: no skill here lacks triggers.${more}`);
      return code;
    }
    if (!values.with) {
      print(brief.trimEnd());
      return code;
    }

    for (const { name, problems } of drafts) {
      for (const problem of problems) {
        note(printableLine(`${name}: ${problem}`));
      }
    }
    if (failure) note(failure);
    if (change && values.dryRun) printDiff(change);
    const added = drafts.filter(({ triggers }) => triggers).length;
    const verb = values.dryRun ? "Would add" : "Added";
    printLine(
      `${verb} ${added} of ${plural(skills.length, "skill")} to ${path}`,
    );
    if (added === skills.length) return code;
    note("Run the command again for the rest.");
    return 1;
  },
});

/** A batch may take a minute, so each gets a line, also in a log. */
function noteProgress(done: number, total: number): void {
  if (done < total) note(`Drafting: ${done} of ${plural(total, "skill")} done`);
}
