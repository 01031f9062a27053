// Credentials in the formats that their issuers publish.
import { digest } from "./digest.ts";
import { matchesIn } from "./matches.ts";

const FORMATS: [kind: string, pattern: RegExp][] = [
  ["an AWS access key", /A[KS]IA[A-Z2-7]{16}/],
  ["a GitHub token", /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{50,255}/],
  ["a GitLab token", /glpat-[\w-]{20,255}/],
  ["an npm token", /npm_[A-Za-z0-9]{36}/],
  ["a Slack token", /xox[abprs]-\d{8,14}-[A-Za-z0-9-]{20,255}/],
  ["a Stripe key", /[sr]k_live_[A-Za-z0-9]{24,255}/],
  ["a Google API key", /AIza[\w-]{35}/],
  ["a Hugging Face token", /hf_[A-Za-z0-9]{34,255}/],
  ["a model provider's key", /sk-(?:ant|proj|or)-[\w-]{32,255}/],
  ["a model provider's key", /sk-[A-Za-z0-9]{32,255}/],
  [
    "a private key",
    /BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n){1,40}[A-Za-z0-9+/]{40,255}/,
  ],
];

const ANY = FORMATS.map(([, { source }]) => source).join("|");
/** A private key goes on for many lines. */
const KEY_LINES = /(?:(?:\s|\\n){1,40}[A-Za-z0-9+/=]{40,})*/;
const SECRET = new RegExp(`(?:${ANY})${KEY_LINES.source}`, "g");
const AS_WORD = new RegExp(`\\b(?:${ANY})`, "g");

const MADE_UP =
  /example|sample|dummy|fake|your|placeholder|redacted|x{5}|0{8}|\d?12345|abcdef|(.)\1{7}/i;

/** The line says that its value is made up. */
const SHOWN =
  /\b(?:examples?|e\.g\.|sample|dummy|fake|bad|wrong|never|don't|looks? like|format)\b|пример|❌/i;

/** What looks like a real credential, and not like one made up for a manual. */
export function findSecrets(
  text: string,
): { index: number; kind: string; start: string; print: string }[] {
  return matchesIn(text, AS_WORD).flatMap(({ 0: secret, index }) => {
    const before = text.slice(Math.max(0, index - 200), index);
    return isMadeUp(secret, before) ? [] : {
      index,
      kind: FORMATS.find(([, format]) => secret.search(format) === 0)![0],
      start: maskSecrets(secret),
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

/** Hides all but the start of each credential. All that lint prints, and all from a transcript, goes through it. */
export function maskSecrets(text: string): string {
  return text.replace(SECRET, (secret) => `${secret.slice(0, 6)}…`);
}
