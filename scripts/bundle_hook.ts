// Prints the bundle of the shared hook. The build uses this, and so does `init` when it
// runs from source. They get the same bytes on Deno and Bun because esbuild is pinned,
// whereas a runtime's own bundler changes with its version.
import { build, stop } from "esbuild";
import process from "node:process";
import { fileURLToPath } from "node:url";

const resolveImport = (name: string) =>
  fileURLToPath(import.meta.resolve(name));

const { outputFiles } = await build({
  entryPoints: [resolveImport("../hooks/shared_hook.ts")],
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
      onResolve(
        { filter: /^@std\// },
        ({ path }) => ({ path: resolveImport(path) }),
      ),
  }],
});
await stop();
process.stdout.write(outputFiles[0].contents);
