// The keys that a scan reads. `describe` can ask for no others, and
// usual_head.ts leaves a file that has one of them to the general reader.
import { valueAt } from "../../text/mapping.ts";
import type { FrontMatter } from "./entries.ts";
import { type Field, readField } from "./fields.ts";

/** Besides `name` and `description`. A dot goes one level down. */
export const OPTIONAL_KEYS = [
  "when_to_use",
  "paths",
  "disable-model-invocation",
  "triggers",
  "metadata.pinned",
  "metadata.triggers",
  "metadata.globs",
] as const;

export type ScannedKey = "name" | "description" | typeof OPTIONAL_KEYS[number];

export function readKey(
  front: FrontMatter,
  key: ScannedKey,
): Field | undefined {
  const [outer, inner] = key.split(".");
  if (!inner) return readField(front, outer);
  // A nested value needs the YAML parser, so it is first looked for as text.
  if (!front.block.includes(inner)) return undefined;
  const field = readField(front, outer);
  return field && { ...field, value: valueAt(field.value, inner) };
}
