// Prints the catalogue as plain text, for any harness that can run a command.
import { prePrompt } from "../src/harness/pre_prompt.ts";
import { args } from "../src/host/process.ts";

prePrompt(args());
