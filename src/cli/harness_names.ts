import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { oneOf } from "../project/settings/flags.ts";

/** Each of the harnesses that were typed, once. */
export function harnessesNamed(names: string[]): Harness[] {
  return [...new Set(names)].map((name) =>
    HARNESSES[oneOf("HARNESS", name, HARNESS_NAMES)]
  );
}
