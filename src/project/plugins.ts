// The plugins that a repository holds, by their manifests and its marketplace.
import { resolve } from "../host/paths.ts";
import { peek } from "../host/read.ts";
import { tryJsonc } from "../text/jsonc.ts";
import { listAt, textAt } from "../text/mapping.ts";
import { peekText } from "./ignored.ts";

const MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  "gemini-extension.json",
  "qwen-extension.json",
];

export function hasManifest(folder: string): boolean {
  return MANIFESTS.some((file) => peek(resolve(folder, file)));
}

/** Whether a manifest in the folder gives the plugin this name. */
export function hasManifestNamed(folder: string, name: string): boolean {
  return MANIFESTS.some((file) =>
    textAt(peekJson(resolve(folder, file)), "name") === name
  );
}

/** The plugins that the marketplace at `root` lists by a path. */
export function marketplaceAt(
  root: string,
): { name?: string; folder: string }[] {
  const market = peekJson(resolve(root, ".claude-plugin/marketplace.json"));
  return listAt(market, "plugins").flatMap((entry) => {
    const source = textAt(entry, "source");
    return source === undefined
      ? []
      : { name: textAt(entry, "name"), folder: resolve(root, source) };
  });
}

/** A file that its own tool cannot read ships nothing. */
function peekJson(path: string): unknown {
  return tryJsonc(peekText(path));
}
