// Prints the bundle of the shared hook. The build, and `init` run from source on
// Deno or Bun, all call this, so they get the same bytes: the bundler is pinned,
// where that of a runtime changes with its version.
import { build, stop } from "esbuild";
import process from "node:process";
import { fileURLToPath } from "node:url";

const pathOf = (name: string) => fileURLToPath(import.meta.resolve(name));

const { outputFiles } = await build({
  entryPoints: [pathOf("../hooks/shared_hook.ts")],
  bundle: true,
  minify: true,
  format: "esm",
  platform: "neutral",
  legalComments: "none",
  tsconfigRaw: {},
  write: false,
  plugins: [{
    name: "the runtime's own mapping of @std",
    setup: ({ onResolve }) =>
      onResolve({ filter: /^@std\// }, ({ path }) => ({ path: pathOf(path) })),
  }],
});
await stop();
process.stdout.write(outputFiles[0].contents);
