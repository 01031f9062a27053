import { directories } from "../catalogue/directories.ts";
import { search } from "../catalogue/search.ts";
import { toJson } from "../catalogue/text.ts";
import { SCAN_FLAGS } from "../flags.ts";
import { shortPath } from "../host/paths.ts";
import { write } from "../host/process.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { note, noteDiagnostics, print } from "./output.ts";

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
      for (const { name, description, path } of results) {
        print(description ? `${name}: ${description}` : name);
        print(`  ${shortPath(path)}`, "dim");
      }
    }
    if (results.length === 0) note("No skill has any word of the query.");
    return noteDiagnostics(diagnostics, directories(dirs));
  },
});
