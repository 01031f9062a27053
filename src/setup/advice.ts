// What `install` and `init` tell the user afterwards.
import { fit, visible } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Offer } from "../hook/load.ts";
import { tellsOfLoss } from "../hook/recall.ts";
import { child, dirname, isInside } from "../host/paths.ts";
import { realPath } from "../host/read.ts";
import { twinIn } from "../project/harness_view.ts";
import { readWhole } from "../skills/read.ts";
import type { Skill } from "../skills/skill.ts";
import { nameList, plural } from "../text/plural.ts";
import { byteLength, estimateTokens } from "../text/size.ts";
import { parseJsonc } from "./jsonc.ts";

const cost = (bytes: number) =>
  `${bytes} bytes (about ${estimateTokens(bytes)} tokens)`;

/** What the catalogue costs in this harness, and how to pay less. */
export function describeCosts(
  harness: Harness,
  offer: Offer,
): string[] {
  const { catalogue, options } = offer;
  const { title, pilesUp } = harness;
  const count = visible(catalogue.skills).length;
  if (count === 0) {
    return ["There is no skill to list yet, so it adds nothing."];
  }
  const { text, cut } = fit(catalogue, options);
  const bytes = byteLength(text);
  const isOnce = options.onChange && pilesUp && tellsOfLoss(harness);
  const lines = [
    `The catalogue of ${plural(count, "skill")} costs ${cost(bytes)} ${
      isOnce ? "once, and again after a change or compaction" : "per turn"
    }${cut ? `, cut to its budget of ${options.budget}` : ""}.`,
  ];

  if (!pilesUp) {
    lines.push(`--on-change saves nothing: ${title} keeps one copy.`);
  } else if (!tellsOfLoss(harness)) {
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

  if (!options.skipNative) {
    lines.push(describeDuplicates(harness, offer));
  }
  return lines;
}

/** Which skills the harness describes too, and what leaving them out would do. */
function duplicatesIn(
  { catalogue, options, view }: Offer,
  each = "",
): { listed: Skill[]; twice: Skill[]; effect: string } {
  const natives = view.natives().filter(({ off, listing }) =>
    !off && listing !== "absent"
  );
  const listed = visible(catalogue.skills).filter(twinIn(natives));
  const twice = listed.filter((skill) => view.describes(skill));
  const skills = catalogue.skills.filter((skill) => !twice.includes(skill));
  const rest = { ...catalogue, skills };
  const { text, cut } = fit(rest, options);
  const saved = byteLength(fit(catalogue, options).text) - byteLength(text);
  const effect = cut || saved <= 0
    ? "give their room to the other skills"
    : `save ${cost(saved)}${each}`;
  return { listed, twice, effect };
}

function describeDuplicates({ title }: Harness, offer: Offer): string {
  const { listed, twice, effect } = duplicatesIn(offer, " per copy");
  if (twice.length === 0) {
    const why = listed.length > 0
      ? `lists ${
        nameList(listed)
      } itself, but with no full description that every model is sure to get`
      : "lists none of these itself";
    return `--skip-native saves nothing: ${title} ${why}.`;
  }
  return `${title} describes ${twice.length} of these itself: ${
    nameList(twice)
  }. --skip-native would ${effect}.`;
}

/** What a conversation costs, and how many of the skills the harness describes anyway. */
export function conversationCost(
  harness: Harness,
  offer: Offer,
): string {
  const { catalogue, found, options, view } = offer;
  const count = visible(catalogue.skills).length;
  const skipped = options.skipNative
    ? visible(found.skills).filter((skill) => view.describes(skill)).length
    : 0;
  const leftOut = `It already describes ${
    plural(skipped, "skill")
  }, which skipNative leaves out.`;
  if (count === 0) {
    return skipped > 0
      ? `nothing. ${leftOut}`
      : 'nothing yet; "skillcat new NAME" starts a skill.';
  }
  const bytes = byteLength(fit(catalogue, options).text);
  const isOnce = !harness.pilesUp ||
    (options.onChange && tellsOfLoss(harness));
  const { twice, effect } = duplicatesIn(offer);
  const own = twice.length > 0
    ? `It already describes ${twice.length} of them; skipNative would ${effect}.`
    : "It is not sure to describe any of them itself.";
  return `${cost(bytes)} for ${plural(count, "skill")}, ${
    isOnce ? "once" : "on every turn"
  }. ${skipped > 0 ? leftOut : own}`;
}

/** What only the user can do. Nothing is trusted or approved on their behalf. */
export function stepsLeft(
  harness: Harness,
  { catalogue, project: { root: top } }: Offer,
  scope: "user" | "project" | "shared",
): string[] {
  const { always, project, outside } = harness.steps;
  const root = realPath(top);
  const elsewhere = catalogue.skills
    .map(({ path }) => realPath(dirname(path)))
    .filter((folder) => !isInside(folder, root)).map((path) => dirname(path));
  const { rootOnly, projectAnywhere } = harness.settings;
  return [
    rootOnly &&
    (scope === "shared" || (scope === "project" && !projectAnywhere)) &&
    `Start ${harness.title} in the project's root: it reads the hook only there.`,
    scope !== "user" && project,
    always,
    ...[...new Set(elsewhere)].map((dir) =>
      outside?.replaceAll("{dir}", () => dir)
    ),
    scope === "project" &&
    `Keep ${harness.settings.project} out of git, or use --user: it now holds paths of this machine.`,
    !harness.tested &&
    `Check that it works: this hook has not been run in ${harness.title}.`,
  ].filter((step) => typeof step === "string");
}

const ESLINT_FILES = ["js", "mjs", "cjs", "ts", "mts", "cts"].map((end) =>
  `eslint.config.${end}`
);

/** The linters that no marker in a script can keep away. `scripts` are from the root. */
export function ignoresNeeded(root: string, scripts: string[]): string[] {
  return [...ESLINT_FILES, "biome.json", "biome.jsonc"].flatMap((name) => {
    const { text = "" } = readWhole(child(root, name));
    const left = scripts.filter((path) => !text.includes(path.split("/")[0]));
    const cause = name.startsWith("biome")
      ? /schemas\/1\./.test(text) &&
        "Biome 1 cannot be told in a file to skip it"
      : /\bproject(?:Service)?:/.test(text) &&
        "ESLint's typed rules fail on a file that is in no tsconfig.json";
    return cause && left.length > 0
      ? `Have ${name} ignore ${left.join(", ")}: ${cause}.`
      : [];
  });
}

/** Why the harness will refuse settings that we can read, if it will. */
export function whyRejected(
  harness: Harness,
  text: string,
): string | undefined {
  const { shape, allowsComments } = harness.settings;
  if (allowsComments || shape === "yaml" || shape === "module") {
    return undefined;
  }
  try {
    parseJsonc(text, { disallowComments: true });
  } catch {
    return `Remove the comments from the file: ${harness.title} ignores settings that have any.`;
  }
}
