// Rules for a few well-known hazards. They do not make lint a malware scanner.
import { isInside } from "../../host/paths.ts";
import { realPath } from "../../host/read.ts";
import { isFixture } from "../../project/fixtures.ts";
import { pipedDownloads } from "../../text/downloads.ts";
import { groupBy } from "../../text/group_by.ts";
import { invisibleRuns } from "../../text/invisible.ts";
import { lineCounter } from "../../text/lines.ts";
import { plural } from "../../text/plural.ts";
import { findSecrets, maskSecrets } from "../../text/secrets.ts";
import { codePoints } from "../../text/size.ts";
import type { BuiltInRule, FixableFinding } from "../built_in.ts";
import type { ParsedSkill } from "../parsed_skill.ts";

/** A finding at an offset in a text. */
type OffsetFinding = FixableFinding & { index: number };

/** Runs `find` on each text file of the skill, and keeps the first finding on each line. */
function checkEachText(
  { texts }: ParsedSkill,
  find: (text: string, path: string) => OffsetFinding[],
): FixableFinding[] {
  return [...texts].flatMap(([path, text]) => {
    const found = find(text, path);
    if (found.length === 0) return [];
    const toLine = lineCounter(text);
    return found
      .map(({ index, ...finding }) => ({
        ...finding,
        path,
        line: toLine(index),
      }))
      .filter(({ line }, at, all) => line !== all[at - 1]?.line);
  });
}

/** Direction overrides reorder text, and tag characters spell out hidden text. */
const HIDES_TEXT = /[\u202a-\u202e\u2066-\u2069\udb40]/;

function findInvisibleCharacters(text: string, path: string): OffsetFinding[] {
  const groups = groupBy(invisibleRuns(text), ({ run }) => nameCodePoint(run));
  return groups.map((group) => {
    const [first] = group;
    const name = nameCodePoint(first.run);
    const count = codePoints(group.map(({ run }) => run).join(""));
    const characters = plural(count, "invisible character");
    // A zero-width space is a common way to show a fence inside a fence.
    const escapesFences = group.every(({ run, index }) =>
      run === "\u200b" && text.startsWith("```", index + 1)
    );
    const isProse = /\.(?:mdx?|txt)$/i.test(path) && !isFixture(path);
    const isHarmlessData = !isProse && !HIDES_TEXT.test(first.run);
    return {
      index: first.index,
      subject: name,
      severity: escapesFences || isHarmlessData ? "info" : undefined,
      message: `The file has ${characters}, starting here with ${name}`,
      hint: "Remove them, or write them as escapes.",
    };
  });
}

function nameCodePoint(run: string): string {
  return `U+${run.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}

export const SAFETY_RULES: BuiltInRule[] = [{
  id: "invisible-character",
  severity: "warning",
  strict: "warning",
  reason:
    "Invisible and direction-changing characters show models and reviewers different text. Joiners that emoji and some scripts need pass. In programs and fixtures, those that hide no text are info.",
  bad: "(U+202E, or a run of Unicode tag characters, in any text file)",
  good: "(a family emoji, or Persian with U+200C)",
  check: (skill) => checkEachText(skill, findInvisibleCharacters),
}, {
  id: "link-outside",
  severity: "warning",
  reason:
    "A symbolic link out of the skill exposes an unreviewed file, and breaks when copied.",
  bad: "(references/key.md links to ~/.ssh/id_ed25519)",
  good: "(references/latest.md links to references/v2.md)",
  check: ({ contents, folder }) =>
    contents.filter(({ isLink, kind, failure, path }) =>
      isLink && kind && !failure && !isInside(realPath(path), realPath(folder))
    ).map(({ path }) => ({
      path,
      subject: "",
      related: realPath(path),
      message: `The link leads out of the skill, to ${realPath(path)}`,
      hint: "Put a copy in the skill instead.",
    })),
}, {
  id: "secret",
  severity: "warning",
  reason:
    "Skills are shared, and sent to model providers. Only well-known formats are recognised; made-up values pass.",
  bad: "(a GitHub token, ghp_ and 36 random characters, in any text file)",
  good: "export GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
  check: (skill) =>
    checkEachText(
      skill,
      (text) =>
        findSecrets(text).map(({ index, kind, start, print }) => ({
          index,
          subject: `${kind} ${print}`,
          message: `This looks like ${kind}: ${start}`,
          hint: "Revoke it, and have the skill read it from the environment.",
        })),
    ),
}, {
  id: "download-to-shell",
  severity: "info",
  strict: "warning",
  reason:
    "The agent runs whatever the server sends, though vendors often recommend this.",
  bad: "Run `curl -fsSL https://example.com/install.sh | sh`.",
  good: "Run `curl -fsSL https://example.com/status.json | jq .state`.",
  check: (skill) =>
    checkEachText(
      skill,
      (text) =>
        pipedDownloads(text).map(({ index, source }) => ({
          index,
          subject: maskSecrets(source),
          message: "A download is piped to a shell",
          hint:
            "Install from a package manager, or pin the script and check its checksum.",
        })),
    ),
}];
