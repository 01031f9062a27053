// The plugin for OpenCode, which calls every export: keep to this one.
import { type PluginOptions, withCatalogue } from "../src/harness/plugin.ts";
import { HARNESSES } from "../src/harness/table.ts";

type Transform = (input: unknown, output: { system: string[] }) => void;

/** Adds the catalogue to the system prompt of each model call. */
export default function skillcat(
  { directory }: { directory: string },
  options?: PluginOptions,
): Promise<Record<string, Transform>> {
  const transform: Transform = (_input, { system }) => {
    // Naming the conversation needs no skills, and only this text marks it.
    if (system[0]?.startsWith("You are a title generator")) return;
    const text = withCatalogue(system[0], "opencode", directory, options);
    if (text) system[0] = text;
  };
  return Promise.resolve({ [HARNESSES.opencode.events.prompt!]: transform });
}
