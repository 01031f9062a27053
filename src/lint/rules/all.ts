import type { BuiltIn } from "../built_in.ts";
import { CHANGES } from "./changes.ts";
import { CONTENT } from "./content.ts";
import { DISCOVERY } from "./discovery.ts";
import { FILES } from "./files.ts";
import { INVOCATION } from "./invocation.ts";
import { KEYS } from "./keys.ts";
import { PORTABILITY } from "./portability.ts";
import { SAFETY } from "./safety.ts";
import { SCRIPTS } from "./scripts.ts";
import { SYNTAX } from "./syntax.ts";
import { TRIGGERS } from "./triggers.ts";

/** The key under `metadata` that lists the rules a skill opts out of. */
export const IGNORE_KEY = "skillcat-ignore";

/** The rules by subject, in the order of docs/rules.md. */
export const GROUPS: Record<string, BuiltIn[]> = {
  "Discovery": DISCOVERY,
  "Front matter": [...SYNTAX, ...KEYS],
  "Description and body": CONTENT,
  "Files and siblings": [...FILES, ...SCRIPTS],
  "Changes": CHANGES,
  "Triggers": TRIGGERS,
  "Safety": SAFETY,
  "Portability": [...PORTABILITY, ...INVOCATION],
  "Lint itself": [{
    id: "ignore-unused",
    severity: "warning",
    reason:
      "An opt-out that silences nothing is mistyped or out of date, and would hide the next real finding.",
    bad: `metadata:\n  ${IGNORE_KEY}: body-too-long`,
    good: `name: ship\nmetadata:\n  ${IGNORE_KEY}: name-mismatch`,
  }],
};

export const RULES: BuiltIn[] = Object.values(GROUPS).flat();
