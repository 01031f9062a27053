// The extension for pi.
import { type PluginOptions, withCatalogue } from "../src/harness/plugin.ts";
import { HARNESSES } from "../src/harness/table.ts";

type Turn = { systemPrompt: string };
type Handler = (turn: Turn, context: { cwd: string }) => Turn;

/** Adds the catalogue to the system prompt of each turn. */
export default function skillcat(
  pi: { on(event: string, handler: Handler): void },
  options?: PluginOptions,
): void {
  pi.on(HARNESSES.pi.events.prompt!, ({ systemPrompt }, { cwd }) => ({
    systemPrompt: withCatalogue(systemPrompt, "pi", cwd, options),
  }));
}
