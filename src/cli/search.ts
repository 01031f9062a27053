import { shortPath } from "../host/paths.ts";
import { openProject } from "../project/project.ts";
import { SCAN_FLAGS } from "../project/settings/options.ts";
import { getFullDescription } from "../skills/skill.ts";
import { search } from "../triggers/search.ts";
import { defineCommand, FORMAT_FLAG } from "./command.ts";
import {
  printJson,
  printLine,
  printNote,
  reportDiagnostics,
} from "./output.ts";

export default defineCommand({
  operands: "QUERY [DIR…]",
  summary: "Find the best skills for a task",
  example: 'search "review my SKILL.md" --limit 3',
  flags: {
    ...SCAN_FLAGS,
    ...FORMAT_FLAG,
    limit: { value: "N", help: "Show at most N skills. Default: 10" },
  },
  run([query, ...dirs], values) {
    const { results, diagnostics } = search(query, dirs, values);
    if (values.format === "json") printJson({ results });
    else {
      for (const skill of results) {
        const { name, path, source } = skill;
        printLine([name, getFullDescription(skill)].filter(Boolean).join(": "));
        const plugin = path.startsWith(source) ? "" : ` (${source})`;
        printLine(`  ${shortPath(path)}${plugin}`, "dim");
      }
    }
    if (results.length === 0) printNote("No skill has any word of the query.");
    return reportDiagnostics(diagnostics, openProject(dirs, values).dirs);
  },
});
