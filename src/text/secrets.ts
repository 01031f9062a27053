// Credentials in the formats that their issuers publish.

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

/** What looks like a real credential, and not like one made up for a manual. */
export function findSecrets(
  text: string,
): { index: number; kind: string; start: string }[] {
  return [...text.matchAll(SECRET)]
    // Checked here, since a look-behind in the pattern would slow it.
    .filter(({ index }) => !/\w/.test(text[index - 1] ?? ""))
    .filter(([secret]) => !MADE_UP.test(secret.replace(/^BEGIN.*?-----/, "")))
    .map((match) => ({
      index: match.index,
      kind: Object.keys(FORMATS)[match.slice(1).findIndex(Boolean)],
      start: masked(match[0]),
    }));
}

/** Hides all but the start of each credential. All that lint prints goes through it. */
export function masked(text: string): string {
  return text.replace(SECRET, (secret) => `${secret.slice(0, 6)}…`);
}
