// What `install` tells the user afterwards.
import { fit, visible } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Injection } from "../hook/injection.ts";
import { dirname, isInside } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { withoutNative } from "../project/harness_view.ts";
import { plural } from "../text/plural.ts";
import { byteLength, estimateTokens } from "../text/size.ts";
import { parseJsonc } from "./jsonc.ts";

const cost = (bytes: number) =>
  `${bytes} bytes (about ${estimateTokens(bytes)} tokens)`;

/** What the catalogue costs in this harness, and how to pay less. */
export function costs(harness: Harness, injection: Injection): string[] {
  const { catalogue, options } = injection;
  const { title, pilesUp, compactionSignal, native } = harness;
  const count = visible(catalogue.skills).length;
  if (count === 0) {
    return ["There is no skill to list yet, so it adds nothing."];
  }
  const { text, cut } = fit(catalogue, options);
  const bytes = byteLength(text);
  const isOnce = options.onChange && compactionSignal;
  const lines = [
    `The catalogue of ${plural(count, "skill")} costs ${cost(bytes)} ${
      isOnce ? "once, and again after a change or compaction" : "per turn"
    }${cut ? `, cut to its budget of ${options.budget}` : ""}.`,
  ];

  if (!pilesUp) {
    lines.push(`--on-change saves nothing: ${title} keeps one copy.`);
  } else if (!compactionSignal) {
    lines.push(
      `--on-change saves nothing: ${title} does not signal compaction.`,
    );
  } else if (!isOnce) {
    lines.push(
      `${title} keeps every copy. --on-change would save ${
        cost(9 * bytes)
      } over 10 turns.`,
    );
  }

  if (!native.describes) {
    lines.push(
      `--skip-native saves nothing: ${title}'s own list has no full descriptions.`,
    );
  } else if (!options.skipNative) {
    const rest = withoutNative(catalogue, injection.view);
    const saved = Math.max(0, bytes - byteLength(fit(rest, options).text));
    const listed = catalogue.skills.length - rest.skills.length;
    lines.push(
      listed === 0
        ? `--skip-native saves nothing: ${title} lists none of these itself.`
        : `${title} lists ${listed} of these itself. --skip-native would save ${
          cost(saved)
        } per copy.`,
    );
  }
  return lines;
}

/** What only the user can do. Nothing is trusted or approved on their behalf. */
export function steps(
  harness: Harness,
  { catalogue, project: { root: top } }: Injection,
  isUser: boolean,
): string[] {
  const { always, project, outside } = harness.steps;
  const root = realPath(top);
  const elsewhere = catalogue.skills
    .map(({ path }) => realPath(dirname(path)))
    .filter((folder) => !isInside(folder, root)).map((path) => dirname(path));
  return [
    !isUser && harness.settings.rootOnly &&
    `Start ${harness.title} in the project's root: it reads this file only there.`,
    !isUser && project,
    always,
    ...[...new Set(elsewhere)].map((dir) =>
      outside?.replaceAll("{dir}", () => dir)
    ),
    !isUser &&
    `Keep ${harness.settings.project} out of git, or use --user: it now holds paths of this machine.`,
    !harness.tested &&
    `Check that it works: this hook has not been run in ${harness.title}.`,
  ].filter((step) => typeof step === "string");
}

/** Why the harness will refuse settings that we can read, if it will. */
export function rejection(harness: Harness, text: string): string | undefined {
  const { shape, allowsComments } = harness.settings;
  if (allowsComments || shape === "yaml" || shape === "module") {
    return undefined;
  }
  try {
    parseJsonc(text, true);
  } catch {
    return `Remove the comments from the file: ${harness.title} ignores settings that have any.`;
  }
}
