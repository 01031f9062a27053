// Writes dist/: single files that run on Deno, Bun and Node.
import { generateDtsBundle } from "dts-bundle-generator";

async function bundle(entry: string, ...flags: string[]): Promise<string> {
  const output = `dist/${entry.replace(/\.ts$/, ".js")}`;
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", ...flags, "--output", output, entry],
  }).spawn().status;
  if (!success) throw new Error(`Cannot bundle ${entry}`);
  return output;
}

await Deno.mkdir("dist", { recursive: true });
await Deno.remove("dist", { recursive: true });

await bundle("mod.ts");
for (const { name } of Deno.readDirSync("hooks")) await bundle(`hooks/${name}`);

const cli = await bundle("cli.ts");
const code = await Deno.readTextFile(cli);
await Deno.writeTextFile(cli, `#!/usr/bin/env node\n${code}`, { mode: 0o755 });

const [types] = generateDtsBundle(
  [{
    filePath: "mod.ts",
    output: { exportReferencedTypes: false, noBanner: true },
  }],
  { preferredConfigPath: "scripts/tsconfig.types.json" },
);
await Deno.writeTextFile("dist/mod.d.ts", types);
