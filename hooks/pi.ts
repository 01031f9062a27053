// The extension for pi.
import { PI } from "../src/harnesses/pi.ts";
import { type PluginOptions, withCatalogue } from "../src/hook/plugin.ts";

type Turn = { systemPrompt: string };
type Handler = (turn: Turn, context: { cwd: string }) => Turn;

/** Adds the catalogue to the system prompt of each turn. */
export default function skillcat(
  pi: { on(event: string, handler: Handler): void },
  options?: PluginOptions,
): void {
  pi.on(PI.events.prompt!, ({ systemPrompt }, { cwd }) => ({
    systemPrompt: withCatalogue(systemPrompt, PI, cwd, options),
  }));
}
