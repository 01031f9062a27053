import {
  type BudgetOptions,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import { shortPath } from "../host/paths.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";
import { nameList } from "../text/plural.ts";

/** One line of what `doctor` prints. */
export interface Check {
  /** `bad` needs fixing. */
  mark: "good" | "note" | "bad";
  text: string;
  details?: string[];
}

export function bad(text: string, ...details: string[]): Check {
  return { mark: "bad", text, details };
}

export function note(text: string, ...details: string[]): Check {
  return { mark: "note", text, details };
}

export function fromDiagnostic(diagnostic: Diagnostic): Check {
  const { severity, path, line, message, hint, related = "" } = diagnostic;
  const short = related && shortPath(related);
  const text = `${shortPath(path)}:${line}: ${
    message.replace(related, () => short)
  }`;
  return severity === "error" ? bad(text, hint) : note(text, hint);
}

/** The first of many notes of one kind stands for the rest. No fault is left out. */
export function fold(notes: Check[], verbose: boolean): Check[] {
  if (verbose || notes.length <= 3 || notes[0].mark === "bad") return notes;
  const [{ details = [], ...first }, ...rest] = notes;
  const more = `There are ${rest.length} more like this; --verbose shows them.`;
  return [{ ...first, details: [...details, more] }];
}

/** What the budget takes from whom; nothing when all fits. */
export function describeCuts(
  catalogue: Catalogue,
  options: BudgetOptions,
  verbose: boolean,
): string[] {
  const { cut } = renderWithinBudget(catalogue, options);
  if (!cut) return [];
  const list = (label: string, test: (skill: Skill) => unknown) =>
    listUnder(label, visibleSkills(catalogue.skills).filter(test), verbose);
  return [
    `A budget of ${options.budget} bytes cuts the catalogue. A prompt brings back the skills that fit it; "pinned: true" under metadata keeps one.`,
    ...list("Left out", (skill) => !cut.has(skill)),
    ...list("Name only", (skill) => summaryOf(skill) && cut.get(skill) === ""),
    ...list(
      "Shortened",
      (skill) => cut.get(skill) && cut.get(skill) !== summaryOf(skill),
    ),
  ];
}

export function listUnder(
  label: string,
  skills: { name: string }[],
  verbose: boolean,
): string[] {
  const names = verbose
    ? skills.map(({ name }) => name).join(", ")
    : nameList(skills);
  return names ? [`${label} (${skills.length}): ${names}`] : [];
}
