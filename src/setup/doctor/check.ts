// The results that `doctor` prints, and the helpers that word them.
import {
  type BudgetOptions,
  renderWithinBudget,
  visibleSkills,
} from "../../catalogue/render.ts";
import { shortPath } from "../../host/paths.ts";
import type { Diagnostic } from "../../skills/diagnostic.ts";
import type { Catalogue } from "../../skills/scan.ts";
import { getFullDescription, type Skill } from "../../skills/skill.ts";
import { formatNameList } from "../../text/format.ts";

/** One result of `doctor`: a line, with details below it. */
export interface Check {
  /** `bad` means that it needs fixing. */
  mark: "good" | "note" | "bad";
  text: string;
  details: string[];
}

export function goodCheck(text: string, ...details: string[]): Check {
  return { mark: "good", text, details };
}

export function noteCheck(text: string, ...details: string[]): Check {
  return { mark: "note", text, details };
}

export function badCheck(text: string, ...details: string[]): Check {
  return { mark: "bad", text, details };
}

export function diagnosticToCheck(diagnostic: Diagnostic): Check {
  const { severity, path, line, hint, related } = diagnostic;
  let { message } = diagnostic;
  if (related) message = message.replace(related, () => shortPath(related));
  const text = `${shortPath(path)}:${line}: ${message}`;
  return severity === "error" ? badCheck(text, hint) : noteCheck(text, hint);
}

/** Shows only the first of many notes of one kind. Checks that need fixing are all shown. */
export function collapseNotes(checks: Check[], verbose: boolean): Check[] {
  if (verbose || checks.length <= 3 || checks[0].mark === "bad") return checks;
  const [first, ...rest] = checks;
  const more = `There are ${rest.length} more like this; --verbose shows them.`;
  return [{ ...first, details: [...first.details, more] }];
}

/** Says which skills the budget shortens or leaves out. Returns no lines when everything fits. */
export function describeCuts(
  catalogue: Catalogue,
  options: BudgetOptions,
  verbose: boolean,
): string[] {
  const { cut } = renderWithinBudget(catalogue, options);
  if (!cut) return [];
  const list = (label: string, test: (skill: Skill) => unknown) =>
    listWithLabel(label, visibleSkills(catalogue.skills).filter(test), verbose);
  return [
    `A budget of ${options.budget} bytes cuts the catalogue. Skills that match a prompt are restored for it. To always keep a skill, put "pinned: true" under its metadata.`,
    ...list("Left out", (skill) => !cut.has(skill)),
    ...list(
      "Name only",
      (skill) => getFullDescription(skill) && cut.get(skill) === "",
    ),
    ...list(
      "Shortened",
      (skill) => cut.get(skill) && cut.get(skill) !== getFullDescription(skill),
    ),
  ];
}

/** Returns one line such as `Label (2): a, b`, or no line for an empty list. */
export function listWithLabel(
  label: string,
  items: { name: string }[],
  verbose: boolean,
): string[] {
  const names = verbose
    ? items.map(({ name }) => name).join(", ")
    : formatNameList(items);
  return names ? [`${label} (${items.length}): ${names}`] : [];
}
