// Writes dist/: single files that run on Deno, Bun and Node.
import { generateDtsBundle } from "dts-bundle-generator";
import { dirname } from "../src/host/paths.ts";
import { loadHookCode, markAsTranspiled } from "../src/setup/hook_file.ts";
import { buildPluginFiles } from "./plugins.ts";

async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", ...flags, entry],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot bundle ${entry}`);
  return new TextDecoder().decode(stdout);
}

/**
 * For the default platform, `yaml` is CommonJS. That would load `node:module`,
 * which costs Deno 25 ms on every command.
 */
async function bundleMinified(entry: string): Promise<string> {
  return markAsTranspiled(
    await bundle(entry, "--minify", "--platform=browser"),
  );
}

/** Reads a bundled package's licence from Deno's cache, because a fresh clone has no node_modules. */
function readLicence(name: string, file: string): string {
  const url = new URL(file, import.meta.resolve(`${name}/package.json`));
  return `${name}\n\n${Deno.readTextFileSync(url)}`;
}

const hook = loadHookCode();
const files: Record<string, string> = {
  // The bundler names each module in a comment. This removes the local path of Deno's cache.
  "mod.js": (await bundle("mod.ts")).replace(
    /^\/\/ .*\/(?=deno-std\/\d)/gm,
    "// ",
  ),
  "mod.d.ts": generateDtsBundle(
    [{
      filePath: "mod.ts",
      output: { exportReferencedTypes: false, noBanner: true },
    }],
    { preferredConfigPath: "scripts/tsconfig.types.json" },
  )[0],
  "cli.js": `#!/usr/bin/env node\n${await bundleMinified("cli.ts")}`,
  "cli.js.LICENSE.txt": [
    readLicence("diff", "LICENSE"),
    readLicence("jsonc-parser", "LICENSE.md"),
    readLicence("yaml", "LICENSE"),
  ].join("\n\n"),
  "shared_hook.js": hook,
  ...buildPluginFiles(hook),
};
// Each harness also has its own bundle, for entries that people write by hand.
for (const { name } of Deno.readDirSync("hooks")) {
  if (name === "shared_hook.ts") continue;
  files[`hooks/${name.replace(/ts$/, "js")}`] = await bundleMinified(
    `hooks/${name}`,
  );
}

await Deno.mkdir("dist", { recursive: true });
await Deno.remove("dist", { recursive: true });
for (const [path, text] of Object.entries(files)) {
  await Deno.mkdir(dirname(`dist/${path}`), { recursive: true });
  await Deno.writeTextFile(`dist/${path}`, text, {
    mode: path === "cli.js" ? 0o755 : 0o644,
  });
}
