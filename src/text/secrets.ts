// Finds and masks credentials, in the formats that their issuers publish.
import { digest } from "./digest.ts";
import { oneLine } from "./lines.ts";
import { findMatches } from "./regex.ts";

const SECRET_FORMATS: [kind: string, pattern: RegExp][] = [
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

const ANY_SECRET = SECRET_FORMATS.map(([, { source }]) => source).join("|");
/** The further lines of a private key. */
const KEY_LINES = /(?:(?:\s|\\n){1,40}[A-Za-z0-9+/=]{40,})*/;
const WHOLE_SECRET = new RegExp(`(?:${ANY_SECRET})${KEY_LINES.source}`, "g");
const SECRET_AT_WORD_START = new RegExp(`\\b(?:${ANY_SECRET})`, "g");

/** A value with one of these was made up. */
const FAKE_VALUES = [
  /example|sample|dummy|fake|your|placeholder|redacted/i,
  /x{5}|12345|abcdef|(.)\1{7}/i,
];
/** After one of these words, a value is only an illustration. */
const FAKE_INTROS = [
  /\b(?:examples?|e\.g\.|sample|dummy|fake|looks? like|format)\b|пример/i,
  /\b(?:bad|wrong|never|don't)\b|❌/i,
];

/**
 * Finds what looks like a real credential, and not like one made up for a manual.
 * `start` is the masked value, and `print` is a short hash of it.
 */
export function findSecrets(
  text: string,
): { index: number; kind: string; start: string; print: string }[] {
  return findMatches(text, SECRET_AT_WORD_START).flatMap(
    ({ 0: secret, index }) => {
      const before = text.slice(Math.max(0, index - 200), index);
      if (isMadeUp(secret, before)) return [];
      return {
        index,
        kind:
          SECRET_FORMATS.find(([, format]) => secret.search(format) === 0)![0],
        start: maskSecrets(secret),
        print: digest(secret).slice(0, 7),
      };
    },
  );
}

function isMadeUp(secret: string, before: string): boolean {
  const value = secret.replace(/^BEGIN.*?-----/, "");
  if (FAKE_VALUES.some((pattern) => pattern.test(value))) return true;
  // "Example:" may also be on the line above, past any blank lines and fences.
  const lines = before.split("\n");
  const ownLine = lines.pop();
  const above = lines.findLast((line) => /\w/.test(line.replace(/^```.*/, "")));
  const label = above && /:\W*$/.test(above) ? above : "";
  // A domain such as example.com says nothing about the value.
  const intro = `${label} ${ownLine}`.replace(/example\.\w+/g, "");
  return FAKE_INTROS.some((words) => words.test(intro));
}

/** Hides all but the start of each credential. Lint's output and all text from transcripts go through it. */
export function maskSecrets(text: string): string {
  return text.replace(WHOLE_SECRET, (secret) => `${secret.slice(0, 6)}…`);
}

/**
 * Shortens a text to one line of at most `length` characters, with its secrets
 * masked. It keeps the start or, if `subject` comes late, the part from there on.
 */
export function excerpt(text: string, length: number, subject = ""): string {
  const line = oneLine(maskSecrets(text).trim().replaceAll("\n", " ↵ "));
  if (line.length <= length) return line;
  const start = line.indexOf(subject);
  const rest = start > length / 2 ? `…${line.slice(start)}` : line;
  return rest.length <= length
    ? rest
    : `${rest.slice(0, length - 1).toWellFormed()}…`;
}
