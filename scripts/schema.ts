// Writes skillcat.schema.json from the table of settings.
import {
  getSetting,
  type Setting,
  SETTING_NAMES,
  settingSections,
} from "../src/project/settings/options.ts";
import { isNumeric, isPath } from "../src/project/settings/validate.ts";
import {
  MAX_TRIGGER_LENGTH,
  MAX_TRIGGERS,
  TRIGGER_KINDS,
} from "../src/skills/triggers.ts";
import { toJson } from "../src/text/escape.ts";

type Schema = Record<string, unknown>;

const TRIGGER_LIST = {
  type: "array",
  maxItems: MAX_TRIGGERS,
  items: { type: "string", minLength: 1, maxLength: MAX_TRIGGER_LENGTH },
};

const TRIGGERS = {
  type: "object",
  properties: {
    ...Object.fromEntries(TRIGGER_KINDS.map((kind) => [kind, TRIGGER_LIST])),
    guess: { type: "boolean" },
  },
  additionalProperties: false,
};

function valueSchema(setting: Setting & { key: string }): Schema {
  if (setting.key === "triggers") return TRIGGERS;
  if (!setting.value) return { type: "boolean" };
  if (isNumeric(setting)) return { type: "integer", minimum: 0 };
  if (typeof setting.value === "object") return { enum: setting.value };
  return isPath(setting)
    ? { type: "string", minLength: 1 }
    : { type: "string" };
}

function keySchema(setting: Setting & { key: string }): Schema {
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
  const own = SETTING_NAMES.map(getSetting)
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

const nested = settingSections().map((key) => [key, section(`${key}.`)]);

await Deno.writeTextFile(
  Deno.args[0] ?? "skillcat.schema.json",
  toJson({
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "skillcat.json",
    ...section("", {
      ...Object.fromEntries(nested),
      $schema: { type: "string" },
    }),
  }),
);
