import { fit, type FitOptions, visible } from "../catalogue/render.ts";
import { shortPath } from "../host/paths.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import type { Catalogue } from "../skills/scan.ts";
import { type Skill, summaryOf } from "../skills/skill.ts";

export interface Remark {
  /** `bad` needs fixing. */
  mark: "good" | "note" | "bad";
  text: string;
  details?: string[];
}

export function fromDiagnostic(diagnostic: Diagnostic): Remark {
  const { severity, path, line, message, hint } = diagnostic;
  return {
    mark: severity === "error" ? "bad" : "note",
    text: `${shortPath(path)}:${line}: ${message}`,
    details: [hint],
  };
}

/** What the budget takes from whom; nothing when all fits. */
export function cuts(catalogue: Catalogue, options: FitOptions): string[] {
  const { cut } = fit(catalogue, options);
  if (!cut) return [];
  const skills = visible(catalogue.skills);
  return [
    `A budget of ${options.budget} bytes cuts the catalogue. A prompt brings back the skills that fit it; "pinned: true" under metadata keeps one.`,
    ...named("Left out", skills.filter((skill) => !cut.has(skill))),
    ...named(
      "Name only",
      skills.filter((s) => summaryOf(s) && cut.get(s) === ""),
    ),
    ...named(
      "Shortened",
      skills.filter((s) => (cut.get(s) || summaryOf(s)) !== summaryOf(s)),
    ),
  ];
}

export function named(label: string, skills: Skill[]): string[] {
  const names = skills.map(({ name }) => name).join(", ");
  return names ? [`${label} (${skills.length}): ${names}`] : [];
}
