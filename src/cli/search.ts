import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { search } from "../triggers/search.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { openProject } from "../project/project.ts";
import { summaryOf } from "../skills/skill.ts";
import { toJson } from "../text/escape.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, printLine } from "./terminal/output.ts";

export default command({
  operands: "QUERY [DIR…]",
  summary: "Find the best skills for a task",
  example: 'search "review my SKILL.md" --limit 3',
  flags: {
    ...SCAN_FLAGS,
    ...TEXT_OR_JSON,
    limit: { value: "N", help: "The most skills to show. Default: 10" },
  },
  run([query, ...dirs], values) {
    const { results, diagnostics } = search(query, dirs, values);
    if (values.format === "json") write("stdout", toJson({ results }));
    else {
      for (const skill of results) {
        const { name, path, source } = skill;
        printLine([name, summaryOf(skill)].filter(Boolean).join(": "));
        const plugin = path.startsWith(source) ? "" : ` (${source})`;
        printLine(`  ${shortPath(path)}${plugin}`, "dim");
      }
    }
    if (results.length === 0) note("No skill has any word of the query.");
    return noteDiagnostics(diagnostics, openProject(dirs, values).dirs);
  },
});
