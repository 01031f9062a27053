// The constraints of agentskills.io/specification on names and lengths.
import { byteLength, codePoints, estimateTokens } from "../text/size.ts";

/** The most code points that each field may have. */
export const MAX_LENGTH = {
  name: 64,
  description: 1024,
  compatibility: 500,
} as const;

/** Why a name is not allowed, to follow "the name"; undefined when it is. */
export function nameProblem(name: string): string | undefined {
  if (name === "") return "is empty";
  if (codePoints(name) > MAX_LENGTH.name) {
    return `is longer than ${MAX_LENGTH.name} characters`;
  }
  if (/[^a-z0-9-]/.test(name) && /[^\p{L}\p{M}\p{N}-]/u.test(name)) {
    return "may hold only letters, digits and hyphens";
  }
  if (name !== name.toLowerCase()) return "must be in lower case";
  if (/^-|-$/.test(name)) return "must not start or end with a hyphen";
  if (name.includes("--")) return "must not have two hyphens in a row";
}

const MAX_LINES = 500;
const MAX_TOKENS = 5000;

/** How a body is longer than the advice; undefined when it is not. */
export function excess(body: string): string | undefined {
  const lines = body.trim().split("\n").length;
  if (lines > MAX_LINES) {
    return `${lines} lines; the advice is ${MAX_LINES}`;
  }
  const tokens = estimateTokens(byteLength(body));
  return tokens > MAX_TOKENS
    ? `about ${tokens} tokens; the advice is ${MAX_TOKENS}`
    : undefined;
}
