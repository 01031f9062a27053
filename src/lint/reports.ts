// A report for programs: SARIF 2.1.0, and GitHub's workflow commands.
import { shortPath } from "../host/paths.ts";
import type { Diagnostic } from "../skills/diagnostic.ts";
import { printable, toJson } from "../text/escape.ts";
import { VERSION } from "../version.ts";
import { RULES } from "./rules/all.ts";

export function toSarif(diagnostics: Diagnostic[]): string {
  const used = new Set(diagnostics.map(({ rule }) => rule));
  const rules = RULES.filter(({ id }) => used.has(id))
    .map(({ id, reason }) => ({ id, fullDescription: { text: reason } }));
  const results = diagnostics.map((
    { rule, severity, path, line, message, hint },
  ) => ({
    ruleId: rule,
    level: severity === "info" ? "note" : severity,
    message: { text: `${sentence(message)} ${hint}` },
    locations: [{
      physicalLocation: {
        artifactLocation: { uri: uriOf(shortPath(path)) },
        region: { startLine: line },
      },
    }],
  }));
  return toJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "skillcat", version: VERSION, rules } },
      results,
    }],
  });
}

/** Relative where it can be, which is what code hosts match against. */
function uriOf(path: string): string {
  const uri = path.split(/[/\\]/).map(encodeURIComponent).join("/");
  return uri.replace(
    /^\/|^([A-Z])%3A\//i,
    (_, drive) => `file:///${drive ? `${drive}:/` : ""}`,
  );
}

export function toGitHub(diagnostics: Diagnostic[]): string {
  const escape = (text: string, signs: RegExp) =>
    printable(text.replace(signs, encodeURIComponent));
  return diagnostics.map(({ rule, severity, path, line, message, hint }) => {
    const file = escape(shortPath(path), /[%\r\n:,]/g);
    const text = escape(`${message}\n${hint}`, /[%\r\n]/g);
    const level = severity === "info" ? "notice" : severity;
    return `::${level} file=${file},line=${line},title=${rule}::${text}\n`;
  }).join("");
}

function sentence(text: string): string {
  return /[.?]$/.test(text) ? text : `${text}.`;
}
