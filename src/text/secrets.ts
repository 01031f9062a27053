// Credentials in the formats that their issuers publish.
import { digest } from "./digest.ts";
import { matchesAmong, type Sifted } from "./sieve.ts";

/** The starts are fixed texts, and the rest is a pattern. */
const FORMATS: [kind: string, starts: string, rest: string][] = [
  ["an AWS access key", "AKIA|ASIA", "[A-Z2-7]{16}"],
  ["a GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_", "[A-Za-z0-9]{36,255}"],
  ["a GitHub token", "github_pat_", "\\w{50,255}"],
  ["a GitLab token", "glpat-", "[\\w-]{20,255}"],
  ["an npm token", "npm_", "[A-Za-z0-9]{36}"],
  ["a Slack token", "xox", "[abprs]-\\d{8,14}-[A-Za-z0-9-]{20,255}"],
  ["a Stripe key", "sk_live_|rk_live_", "[A-Za-z0-9]{24,255}"],
  ["a Google API key", "AIza", "[\\w-]{35}"],
  ["a Hugging Face token", "hf_", "[A-Za-z0-9]{34,255}"],
  ["a model provider's key", "sk-ant-|sk-proj-|sk-or-", "[\\w-]{32,255}"],
  ["a model provider's key", "sk-", "[A-Za-z0-9]{32,255}"],
  [
    "a private key",
    "BEGIN ",
    "[A-Z ]{0,20}PRIVATE KEY-----(?:\\s|\\\\n){1,40}[A-Za-z0-9+/]{40,255}",
  ],
];

/** What to sift for. */
export const SECRET_STARTS: string[] = FORMATS.flatMap(([, starts]) =>
  starts.split("|")
);

/** With a group for each format. */
const ANY = FORMATS.map(([, starts, rest]) => `(${starts})${rest}`).join("|");
const SECRET = new RegExp(ANY, "g");
const AS_WORD = new RegExp(`\\b(?:${ANY})`, "y");

const MADE_UP =
  /example|sample|dummy|fake|your|placeholder|redacted|x{5}|0{8}|\d?12345|abcdef|(.)\1{7}/i;

/** The line says that its value is made up. */
const SHOWN =
  /\b(?:examples?|e\.g\.|sample|dummy|fake|bad|wrong|never|don't|looks? like|format)\b|пример|❌/i;

/** What looks like a real credential, and not like one made up for a manual. */
export function findSecrets(
  sifted: Sifted,
): { index: number; kind: string; start: string; print: string }[] {
  return matchesAmong(sifted, AS_WORD).flatMap((match) => {
    const { 0: secret, index } = match;
    const before = sifted.text.slice(Math.max(0, index - 200), index);
    return isMadeUp(secret, before) ? [] : {
      index,
      kind: FORMATS[match.slice(1).findIndex(Boolean)][0],
      start: masked(secret),
      print: digest(secret).slice(0, 7),
    };
  });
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
