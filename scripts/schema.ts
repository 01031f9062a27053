// Writes skillcat.schema.json from the table of settings.
import { isNumeric } from "../src/project/flags.ts";
import {
  type Setting,
  SETTING_NAMES,
  settingOf,
} from "../src/project/options.ts";
import { toJson } from "../src/text/escape.ts";

type Schema = Record<string, unknown>;

function valueSchema(setting: Setting): Schema {
  if (!setting.value) return { type: "boolean" };
  if (isNumeric(setting)) return { type: "integer", minimum: 0 };
  if (typeof setting.value === "object") return { enum: setting.value };
  return /^(?:DIR|FILE|GLOB)$/.test(setting.value)
    ? { type: "string", minLength: 1 }
    : { type: "string" };
}

function keySchema(setting: Setting): Schema {
  const about = { description: setting.help, default: setting.default };
  const value = valueSchema(setting);
  if (setting.pairs) {
    return { ...about, type: "object", additionalProperties: value };
  }
  return setting.repeat
    ? { ...about, type: "array", items: value }
    : { ...about, ...value };
}

function section(prefix: string, more: Schema = {}): Schema {
  const own = SETTING_NAMES.map(settingOf)
    .filter(({ key }) =>
      key.startsWith(prefix) && !key.slice(prefix.length).includes(".")
    )
    .map((setting) => [setting.key.slice(prefix.length), keySchema(setting)]);
  return {
    type: "object",
    properties: { ...Object.fromEntries(own), ...more },
    additionalProperties: false,
  };
}

await Deno.writeTextFile(
  Deno.args[0] ?? "skillcat.schema.json",
  toJson({
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "skillcat.json",
    ...section("", { lint: section("lint."), $schema: { type: "string" } }),
  }),
);
