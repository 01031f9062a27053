// Writes dist/: single files that run on Deno, Bun and Node.
import { generateDtsBundle } from "dts-bundle-generator";
import { dirname } from "../src/host/paths.ts";
import { hookCode, readyToRun } from "../src/setup/script.ts";
import { pluginFiles } from "./plugins.ts";

async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", ...flags, entry],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot bundle ${entry}`);
  return new TextDecoder().decode(stdout);
}

async function minified(entry: string): Promise<string> {
  return readyToRun(await bundle(entry, "--minify"));
}

/** A bundled package's licence, from Deno's cache: a fresh clone has no node_modules. */
function licence(name: string, file: string): string {
  const url = new URL(file, import.meta.resolve(`${name}/package.json`));
  return `${name}\n\n${Deno.readTextFileSync(url)}`;
}

const hook = hookCode();
const files: Record<string, string> = {
  // The comment above each module would hold the path of this machine's cache.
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
  "cli.js": `#!/usr/bin/env node\n${await minified("cli.ts")}`,
  "cli.js.LICENSE.txt": [
    licence("diff", "LICENSE"),
    licence("jsonc-parser", "LICENSE.md"),
    licence("yaml", "LICENSE"),
  ].join("\n\n"),
  "shared_hook.js": hook,
  ...pluginFiles(hook),
};
// These are for entries that people write by hand.
for (const { name } of Deno.readDirSync("hooks")) {
  if (name === "shared_hook.ts") continue;
  files[`hooks/${name.replace(/ts$/, "js")}`] = await minified(`hooks/${name}`);
}

await Deno.mkdir("dist", { recursive: true });
await Deno.remove("dist", { recursive: true });
for (const [path, text] of Object.entries(files)) {
  await Deno.mkdir(dirname(`dist/${path}`), { recursive: true });
  await Deno.writeTextFile(`dist/${path}`, text, {
    mode: path === "cli.js" ? 0o755 : 0o644,
  });
}
