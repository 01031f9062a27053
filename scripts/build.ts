// Writes dist/: single files that run on Deno, Bun and Node.
import { generateDtsBundle } from "dts-bundle-generator";
import { dirname } from "../src/host/paths.ts";
import { readyToRun } from "../src/setup/script.ts";
import { bundle, bundleHook } from "./bundle.ts";
import { pluginFiles } from "./plugins.ts";

await Deno.mkdir("dist", { recursive: true });
await Deno.remove("dist", { recursive: true });
await Deno.mkdir("dist/hooks", { recursive: true });

await Deno.writeTextFile("dist/mod.js", await bundle("mod.ts"));
await Deno.writeTextFile(
  "dist/cli.js",
  `#!/usr/bin/env node\n${readyToRun(await bundle("cli.ts", "--minify"))}`,
  { mode: 0o755 },
);
for (const { name } of Deno.readDirSync("hooks")) {
  const code = await bundleHook(`hooks/${name}`);
  await Deno.writeTextFile(
    `dist/hooks/${name.replace(/ts$/, "js")}`,
    readyToRun(code),
  );
}

const shared = readyToRun(await bundleHook("shared_hook.ts"));
for (
  const [path, text] of Object.entries({
    "shared_hook.js": shared,
    ...pluginFiles(shared),
  })
) {
  await Deno.mkdir(dirname(`dist/${path}`), { recursive: true });
  await Deno.writeTextFile(`dist/${path}`, text);
}

const [types] = generateDtsBundle(
  [{
    filePath: "mod.ts",
    output: { exportReferencedTypes: false, noBanner: true },
  }],
  { preferredConfigPath: "scripts/tsconfig.types.json" },
);
await Deno.writeTextFile("dist/mod.d.ts", types);
