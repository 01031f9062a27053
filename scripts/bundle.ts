// Bundles an entry point into one file that runs on Deno, Bun and Node.
import { eager } from "./eager.ts";

export async function bundle(
  entry: string,
  ...flags: string[]
): Promise<string> {
  const { success, stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", ...flags, entry],
    stderr: "inherit",
  }).output();
  if (!success) throw new Error(`Cannot bundle ${entry}`);
  return new TextDecoder().decode(stdout);
}

/** What a hook seldom calls. These modules export only functions. */
const SELDOM =
  /^@std\/(?:cli|front-matter|jsonc|path\/windows|text|toml|yaml)\/|\/glob-to-regexp$/;

const { imports } = JSON.parse(await Deno.readTextFile("deno.json"));
const seldom = Object.keys(imports).filter((name) => SELDOM.test(name));
const bundled = new Map<string, string>();

/**
 * A hook starts anew for each prompt, and parsing code is much of its time. So
 * each seldom-used module is kept as a string, and parsed when first called.
 */
export async function bundleHook(entry: string): Promise<string> {
  const externals = seldom.map((name) => `--external=${name}`);
  let code = eager(await bundle(entry, "--minify", ...externals));
  let head =
    'const $loaded={},$load=(name)=>{if(!$loaded[name])Function("module",$sources[name])($loaded[name]={});return $loaded[name].exports},$sources={};\n';
  for (
    const [line, names = "", name] of code.matchAll(
      /import(?:\{([^}]*)\}from)?"(@std\/[^"]+)";/g,
    )
  ) {
    code = code.replace(line, "");
    if (!names) continue;
    if (!bundled.has(name)) {
      bundled.set(
        name,
        await bundle(imports[name], "--minify", "--format=cjs"),
      );
    }
    const source = `$sources["${name}"]=${
      JSON.stringify(bundled.get(name))
    };\n`;
    if (!head.includes(source)) head += source;
    for (
      const [own, alias = own] of names.split(",").map((pair) =>
        pair.split(" as ")
      )
    ) {
      head += `const ${alias}=(...args)=>$load("${name}").${own}(...args);\n`;
    }
  }
  return head + code;
}
