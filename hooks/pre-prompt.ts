// Prints the catalogue as plain text, for any harness that can run a command.
import { PLAIN_TEXT } from "../src/harnesses/plain_text.ts";
import { runHook } from "../src/hook/run.ts";

runHook(PLAIN_TEXT);
