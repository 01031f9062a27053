// The constraints of agentskills.io/specification on names and lengths.
import { byteLength, countCodePoints, estimateTokens } from "../text/size.ts";

/** The most code points that each field may have. */
export const MAX_FIELD_LENGTH = {
  name: 64,
  description: 1024,
  compatibility: 500,
} as const;

/** Says why a name is not allowed, in words that follow "the name". Undefined means that it is. */
export function nameProblem(name: string): string | undefined {
  if (name === "") return "is empty";
  if (countCodePoints(name) > MAX_FIELD_LENGTH.name) {
    return `is longer than ${MAX_FIELD_LENGTH.name} characters`;
  }
  if (/[^a-z0-9-]/.test(name) && /[^\p{L}\p{M}\p{N}-]/u.test(name)) {
    return "may hold only letters, digits and hyphens";
  }
  if (name !== name.toLowerCase()) return "must be in lower case";
  if (/^-|-$/.test(name)) return "must not start or end with a hyphen";
  if (name.includes("--")) return "must not have two hyphens in a row";
}

const MAX_BODY_LINES = 500;
const MAX_BODY_TOKENS = 5000;

/** Says how much longer a body is than the specification advises, if it is longer. */
export function bodyLengthProblem(body: string): string | undefined {
  const lines = body.trim().split("\n").length;
  if (lines > MAX_BODY_LINES) {
    return `${lines} lines; the advice is ${MAX_BODY_LINES}`;
  }
  const tokens = estimateTokens(byteLength(body));
  if (tokens > MAX_BODY_TOKENS) {
    return `about ${tokens} tokens; the advice is ${MAX_BODY_TOKENS}`;
  }
}
