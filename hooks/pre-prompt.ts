// Prints the catalogue as plain text, for any harness that can run a command.
import { runHook } from "../src/hook/hook.ts";

runHook();
