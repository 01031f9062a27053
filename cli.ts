/**
 * The `skillcat` command. Run it with `--help` for the list of commands.
 *
 * @module
 */
import { main } from "./src/cli/main.ts";
import { args, exit } from "./src/host/process.ts";

exit(await main(args()));
