// The plugin for OpenCode, which calls every export: keep to this one.
import { isTitleRequest, OPENCODE } from "../src/harnesses/opencode.ts";
import { type PluginOptions, withCatalogue } from "../src/hook/plugin.ts";

type Transform = (input: unknown, output: { system: string[] }) => void;

/** Adds the catalogue to the system prompt of each model call. */
export default function skillcat(
  { directory }: { directory: string },
  options?: PluginOptions,
): Promise<Record<string, Transform>> {
  const transform: Transform = (_input, { system }) => {
    if (isTitleRequest(system[0])) return;
    const text = withCatalogue(system[0], OPENCODE, directory, options);
    if (text) system[0] = text;
  };
  return Promise.resolve({ [OPENCODE.events.prompt!]: transform });
}
