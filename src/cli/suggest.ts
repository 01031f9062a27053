import { HARNESS_NAMES } from "../harnesses/harness.ts";
import { UsageError } from "../project/settings/flags.ts";
import { flagsFor, SCAN_FLAGS } from "../project/settings/options.ts";
import { command, TEXT_OR_JSON } from "./command.ts";
import { tryPrompt } from "./suggest/prompt.ts";
import { openScope } from "./suggest/scope.ts";
import { tryToolUse } from "./suggest/tool.ts";
import { noteDiagnostics } from "./terminal/output.ts";

export default command({
  operands: "[PROMPT] [DIR…]",
  summary: "Show what a prompt, a file or a command makes due",
  example: 'suggest "roll back the release" --explain',
  flags: {
    file: { value: "PATH", help: "In place of a prompt: an edit of this file" },
    command: {
      value: "LINE",
      help: "Likewise for a shell line, which is not run",
    },
    explain: { help: "Show the scores, the triggers and the near misses" },
    skill: { value: "NAME", help: "Say why this skill is not suggested" },
    harness: {
      value: HARNESS_NAMES,
      help: "What this harness's hook would send in a new conversation",
    },
    ...flagsFor("guess"),
    ...TEXT_OR_JSON,
    ...SCAN_FLAGS,
  },
  run(operands, options) {
    const isTrial = options.file !== undefined || options.command !== undefined;
    if (!isTrial && operands.length === 0) {
      throw new UsageError("Missing PROMPT, --file or --command");
    }
    const scope = openScope(isTrial ? operands : operands.slice(1), options);
    if (isTrial) tryToolUse(scope, options);
    else tryPrompt(operands[0], scope, options);
    return noteDiagnostics(scope.found.diagnostics, scope.project.dirs);
  },
});
