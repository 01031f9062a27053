// How a project's formatter wants JSON, which can carry no marker to keep it away.
// Its settings are read as data, and never run.
import { basename, child, relative } from "../host/paths.ts";
import { readWhole } from "../skills/read.ts";
import { globMatcher, globProblem } from "../text/glob.ts";
import { indentUnit, type JsonStyle } from "../text/json_layout.ts";
import { tryJsonc } from "../text/jsonc.ts";
import { LINE_END } from "../text/lines.ts";
import { listAt, valueAt } from "../text/mapping.ts";

/** Options under any formatter's names. Later layers win. */
type Layers = unknown[];

/** A file at the project's root, if it is there. */
type Read = (name: string) => string | undefined;

const PRETTIER_FILES = [
  ...["", ".json", ".json5", ".yaml", ".yml", ".toml"].map((end) =>
    `.prettierrc${end}`
  ),
  ...["js", "cjs", "mjs", "ts", "cts", "mts"].flatMap((end) => [
    `.prettierrc.${end}`,
    `prettier.config.${end}`,
  ]),
];

const OXFMT_FILES = [".oxfmtrc.json", ".oxfmtrc.jsonc", "oxfmt.config.ts"];

/** With no formatter, it is Prettier's default. */
export function jsonStyle(root: string, path: string): JsonStyle {
  const read: Read = (name) => readWhole(child(root, name)).text;
  const file = relative(root, path);
  const editor = editorConfig(read(".editorconfig") ?? "", file);
  const layers = biome(read, file, editor) ?? prettier(read, file, editor) ??
    deno(read);
  const all = layers ?? editor;
  const last = <T>(pick: (layer: unknown) => T | undefined) =>
    all.map(pick).findLast((value) => value !== undefined);
  const number = (most: number, ...keys: string[]) =>
    last((layer) =>
      keys.map((key) => Number(valueAt(layer, key)))
        .find((value) => value >= 1 && value <= most)
    );
  const tabs = last((layer) =>
    valueAt(layer, "useTabs") ?? valueAt(layer, "indentStyle") ??
      valueAt(layer, "indent_style")
  );
  return {
    useTabs: [true, "true", "tab"].includes(tabs as string),
    tabWidth: number(10, "tabWidth", "indentWidth", "indent_size") ?? 2,
    printWidth: number(999, "printWidth", "lineWidth", "max_line_length") ?? 80,
    isEnforced: layers !== undefined || editor.length > 0,
  };
}

function biome(read: Read, file: string, editor: Layers): Layers | undefined {
  const text = read("biome.json") ?? read("biome.jsonc");
  if (text === undefined) return undefined;
  const config = tryJsonc(text);
  const overrides = listAt(config, "overrides").filter((override) =>
    matches(valueAt(override, "includes"), file)
  );
  const layers = [config, ...overrides].flatMap((part) => [
    valueAt(part, "formatter"),
    valueAt(part, "json", "formatter"),
  ]);
  const isOn = layers.map((layer) => valueAt(layer, "enabled"))
    .findLast((value) => value !== undefined);
  if (isOn === false) return undefined;
  return [
    { useTabs: true },
    valueAt(config, "extends") ? styleOf(text) : {},
    ...valueAt(config, "formatter", "useEditorconfig") ? editor : [],
    ...layers,
  ];
}

/** Also oxfmt, which has Prettier's options. */
function prettier(
  read: Read,
  file: string,
  editor: Layers,
): Layers | undefined {
  const manifest = read("package.json") ?? "";
  const uses = (tool: string) => manifest.includes(`"${tool}"`);
  const [forOxfmt, forPrettier] = [OXFMT_FILES, PRETTIER_FILES].map((names) =>
    names.map(read).find((text) => text !== undefined)
  );
  const text = forOxfmt ?? forPrettier;
  if (text === undefined && !uses("prettier") && !uses("oxfmt")) {
    return undefined;
  }
  const config = text === undefined
    ? valueAt(tryJsonc(manifest), "prettier")
    : tryJsonc(text) ?? optionsIn(text);
  const isOxfmt = forOxfmt !== undefined || (!text && !uses("prettier"));
  const overrides = listAt(config, "overrides").filter((override) =>
    matches(valueAt(override, "files"), file)
  );
  // The options may be in a shared package. A formatted file shows what they are.
  const isShared = typeof config === "string" ||
    /\b(?:import|require)\b/.test(text ?? "");
  return [
    isShared ? styleOf(read("tsconfig.json") ?? manifest) : {},
    { printWidth: isOxfmt ? 100 : 80 },
    ...editor,
    config,
    ...overrides.map((override) => valueAt(override, "options")),
  ];
}

function deno(read: Read): Layers | undefined {
  const text = read("deno.json") ?? read("deno.jsonc");
  return text === undefined ? undefined : [valueAt(tryJsonc(text), "fmt")];
}

function editorConfig(text: string, file: string): Layers {
  const layers: Layers = [];
  let applies = false;
  for (const line of text.split(LINE_END).map((line) => line.trim())) {
    if (line.startsWith("[")) applies = matches(line.slice(1, -1), file);
    const [, key, value] = /^(\w+)\s*=\s*(\w+)/.exec(line.toLowerCase()) ?? [];
    if (applies && key) layers.push({ [key]: value });
  }
  return layers;
}

/** The options in YAML, TOML or a script, up to its overrides. */
function optionsIn(text: string): object {
  const pairs = text.split("overrides")[0].matchAll(
    /(?:^|[{,])\s{0,9}["']?(useTabs|tabWidth|printWidth)["']? {0,9}[:=] {0,9}(\w+)/gm,
  );
  return Object.fromEntries([...pairs].map(([, key, value]) => [key, value]));
}

function styleOf(json: string): object {
  const unit = indentUnit(json, "");
  if (!unit) return {};
  return unit[0] === "\t"
    ? { useTabs: true }
    : { useTabs: false, tabWidth: unit.length };
}

/** `globs` is one or a list. One without a slash is for the file's name. */
function matches(globs: unknown, file: string): boolean {
  const all = [globs].flat().filter((glob) => typeof glob === "string")
    .filter((glob) => !glob.startsWith("!"));
  return !globProblem(all) && [file, basename(file)].some(globMatcher(all));
}
