// Credentials in the formats that their issuers publish.
import { digest } from "./digest.ts";
import { matchesIn } from "./matches.ts";

const FORMATS = {
  "an AWS access key": "(?:AKIA|ASIA)[A-Z2-7]{16}",
  "a GitHub token": "gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\\w{50,255}",
  "a GitLab token": "glpat-[\\w-]{20,255}",
  "an npm token": "npm_[A-Za-z0-9]{36}",
  "a Slack token": "xox[abprs]-\\d{8,14}-[A-Za-z0-9-]{20,255}",
  "a Stripe key": "[sr]k_live_[A-Za-z0-9]{24,255}",
  "a Google API key": "AIza[\\w-]{35}",
  "a Hugging Face token": "hf_[A-Za-z0-9]{34,255}",
  "a model provider's key":
    "sk-(?:ant-|proj-|or-)[\\w-]{32,255}|sk-[A-Za-z0-9]{32,255}",
  "a private key":
    "BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\\s|\\\\n){1,40}[A-Za-z0-9+/]{40,255}",
};

const SECRET = new RegExp(
  Object.values(FORMATS).map((format) => `(${format})`).join("|"),
  "g",
);
const MADE_UP =
  /example|sample|dummy|fake|your|placeholder|redacted|x{5}|0{8}|\d?12345|abcdef|(.)\1{7}/i;

/** The line says that its value is made up. */
const SHOWN =
  /\b(?:examples?|e\.g\.|sample|dummy|fake|bad|wrong|never|don't|looks? like|format)\b|пример|❌/i;
/** Each format has a run of at least this many letters, digits, hyphens and the like. */
const RUN = 20;
const IN_RUN = new Uint8Array(0x10000);
for (const sign of "abcdefghijklmnopqrstuvwxyz") {
  IN_RUN[sign.charCodeAt(0)] = IN_RUN[sign.toUpperCase().charCodeAt(0)] = 1;
}
for (const sign of "0123456789_+/-") IN_RUN[sign.charCodeAt(0)] = 1;

/** What looks like a real credential, and not like one made up for a manual. */
export function findSecrets(
  text: string,
): { index: number; kind: string; start: string; print: string }[] {
  const found = new Map<number, RegExpExecArray>();
  for (const [from, to] of longRuns(text)) {
    // The header of a private key stands before its run, which has 40 characters.
    const start = to - from < 40 ? from : Math.max(0, from - 90);
    for (const match of matchesIn(text.slice(start, to), SECRET)) {
      found.set(start + match.index, match);
    }
  }
  if (found.size === 0) return [];
  return [...found].sort(([a], [b]) => a - b).filter(([index, [secret]]) => {
    // "Example:" may also be the line above.
    const lines = text.slice(Math.max(0, index - 200), index).split("\n")
      .filter((line, at, all) =>
        at === all.length - 1 || /\w/.test(line.replace(/^```.*/, ""))
      );
    const lead = `${/:\W*$/.test(lines.at(-2) ?? "") ? lines.at(-2) : ""} ${
      lines.at(-1)
    }`.replace(/example\.\w+/g, "");
    return !/\w/.test(text[index - 1] ?? "") &&
      !MADE_UP.test(secret.replace(/^BEGIN.*?-----/, "")) && !SHOWN.test(lead);
  }).map(([index, match]) => ({
    index,
    kind: Object.keys(FORMATS)[match.slice(1).findIndex(Boolean)],
    start: masked(match[0]),
    print: digest(match[0]).slice(0, 7),
  }));
}

/** Looks at every twentieth character and back from it, which skips most of a text. */
function longRuns(text: string): [number, number][] {
  const runs: [number, number][] = [];
  for (let at = RUN - 1; at < text.length;) {
    let start = at + 1;
    while (start > at + 1 - RUN && IN_RUN[text.charCodeAt(start - 1)]) start--;
    if (start > at + 1 - RUN) {
      at = start + RUN - 1;
      continue;
    }
    while (at < text.length && IN_RUN[text.charCodeAt(at)]) at++;
    runs.push([start, at]);
    at += RUN;
  }
  return runs;
}

/** Hides all but the start of each credential. All that lint prints goes through it. */
export function masked(text: string): string {
  return text.replace(SECRET, (secret) => `${secret.slice(0, 6)}…`);
}
