// Credentials in the formats that their issuers publish.
import { digest } from "./digest.ts";
import { groupBy } from "./group_by.ts";
import { matchesAt } from "./matches.ts";

/** Each pattern is cut at a sign: a fixed text, which is quick to find. */
const FORMATS: [kind: string, before: string, sign: string, after: string][] = [
  ["an AWS access key", "A[KS]", "IA", "[A-Z2-7]{16}"],
  ["a GitHub token", "gh[pousr]", "_", "[A-Za-z0-9]{36,255}"],
  ["a GitHub token", "github_pat", "_", "\\w{50,255}"],
  ["a GitLab token", "", "glpat-", "[\\w-]{20,255}"],
  ["an npm token", "npm", "_", "[A-Za-z0-9]{36}"],
  ["a Slack token", "", "xox", "[abprs]-\\d{8,14}-[A-Za-z0-9-]{20,255}"],
  ["a Stripe key", "[sr]k_live", "_", "[A-Za-z0-9]{24,255}"],
  ["a Google API key", "A", "Iza", "[\\w-]{35}"],
  ["a Hugging Face token", "hf", "_", "[A-Za-z0-9]{34,255}"],
  ["a model provider's key", "s", "k-", "(?:ant|proj|or)-[\\w-]{32,255}"],
  ["a model provider's key", "s", "k-", "[A-Za-z0-9]{32,255}"],
  [
    "a private key",
    "BEGIN [A-Z ]{0,20}PRIVATE ",
    "KEY-",
    "----(?:\\s|\\\\n){1,40}[A-Za-z0-9+/]{40,255}",
  ],
];

const SECRET = new RegExp(
  FORMATS.map(([, ...parts]) => parts.join("")).join("|"),
  "g",
);
const BY_SIGN = groupBy(FORMATS, ([, , sign]) => sign).map((formats) => ({
  sign: formats[0][2],
  kinds: formats.map(([kind]) => kind),
  pattern: new RegExp(
    formats.map(([, before, sign, after]) =>
      `(?<=\\b(${before}))${sign}${after}`
    )
      .join("|"),
    "y",
  ),
}));

const MADE_UP =
  /example|sample|dummy|fake|your|placeholder|redacted|x{5}|0{8}|\d?12345|abcdef|(.)\1{7}/i;

/** The line says that its value is made up. */
const SHOWN =
  /\b(?:examples?|e\.g\.|sample|dummy|fake|bad|wrong|never|don't|looks? like|format)\b|пример|❌/i;

/** What looks like a real credential, and not like one made up for a manual. */
export function findSecrets(
  text: string,
): { index: number; kind: string; start: string; print: string }[] {
  const found = [];
  for (const { sign, kinds, pattern } of BY_SIGN) {
    for (const match of matchesAt(text, sign, pattern)) {
      const [rest, ...leads] = match;
      const format = leads.findIndex((lead) => lead !== undefined);
      const index = match.index - leads[format].length;
      const secret = leads[format] + rest;
      if (isMadeUp(secret, text.slice(Math.max(0, index - 200), index))) {
        continue;
      }
      found.push({
        index,
        kind: kinds[format],
        start: masked(secret),
        print: digest(secret).slice(0, 7),
      });
    }
  }
  return found.sort((a, b) => a.index - b.index);
}

function isMadeUp(secret: string, before: string): boolean {
  // "Example:" may also be the line above.
  const lines = before.split("\n").filter((line, at, all) =>
    at === all.length - 1 || /\w/.test(line.replace(/^```.*/, ""))
  );
  const lead = `${/:\W*$/.test(lines.at(-2) ?? "") ? lines.at(-2) : ""} ${
    lines.at(-1)
  }`.replace(/example\.\w+/g, "");
  return MADE_UP.test(secret.replace(/^BEGIN.*?-----/, "")) || SHOWN.test(lead);
}

/** Hides all but the start of each credential. All that lint prints goes through it. */
export function masked(text: string): string {
  return text.replace(SECRET, (secret) => `${secret.slice(0, 6)}…`);
}
