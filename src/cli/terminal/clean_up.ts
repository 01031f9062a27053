// The part of `usage`'s report that says what can be switched off, and how.
import { HARNESSES } from "../../harnesses/all.ts";
import { dirname, shortPath } from "../../host/paths.ts";
import type { Owner } from "../../project/owner.ts";
import { localDate } from "../../text/date.ts";
import { indexBy } from "../../text/group_by.ts";
import { nameList, plural } from "../../text/plural.ts";
import { estimateTokens } from "../../text/size.ts";
import type { UnusedGroup } from "../../history/usage/unused.ts";
import type { Usage } from "../../history/usage/usage.ts";
import { print, printLine } from "./output.ts";

const MOST_GROUPS = 12;

const REMEDIES: Record<Owner, string> = {
  project:
    "Describe them better, or remove them if your team does not use them either.",
  published:
    "This project ships them, and their users' conversations are not here.",
  installed:
    "Uninstall them with the tool that installed them, or switch them off.",
  personal: "Describe them better, remove them, or switch them off.",
};

export function printCleanUp(usage: Usage): void {
  if (usage.unused.length > 0) printUnused(usage);
  const { installedTwice } = usage;
  if (installedTwice.length === 0) return;
  print(`\nInstalled twice (${installedTwice.length})`, "bold");
  const byDirs = indexBy(
    installedTwice,
    ({ folders }) =>
      folders.map((folder) => shortPath(dirname(folder))).join(" and "),
  );
  for (const [dirs, skills] of byDirs) {
    printLine(`  In ${dirs}: ${nameList(skills)}`);
  }
  print(
    "  Keep one copy. Where two harnesses each need it, make the second a link.",
  );
}

function printUnused({ unused, period, isComplete, harnesses }: Usage): void {
  const title = isComplete ? "Never used" : "Not opened in what could be read";
  const titles = harnesses.map(({ name }) => HARNESSES[name].title).join(", ");
  const dates = `from ${localDate(period!.from)} to ${localDate(period!.to)}`;
  print(
    `\n${title} (${titles}), ${dates}: ${sizeOf(unused)} in a listing, uncut`,
    "bold",
  );
  for (const group of unused.slice(0, MOST_GROUPS)) {
    const { plugin, dir, owner, skills, total, bytes } = group;
    const place = plugin ? `Plugin ${plugin}` : `${shortPath(dir)} (${owner})`;
    printLine(
      `  ${place}: ${skills.length} of ${total}, about ${
        estimateTokens(bytes)
      } tokens`,
    );
    printLine(`    ${nameList(skills.map((name) => ({ name })))}`);
    remediesFor(group).forEach((line) => printLine(`    ${line}`));
  }
  const rest = unused.slice(MOST_GROUPS);
  if (rest.length > 0) {
    print(
      `  ${plural(rest.length, "smaller group")}: ${
        sizeOf(rest)
      }. --format json has all.`,
    );
  }
  if (
    unused.some(({ switches }) => switches.some((one) => one.isWholePlugin))
  ) {
    print("  A plugin that is off also loses its commands, hooks and servers.");
  }
  print(
    `  Skillcat's "exclude" shortens its own catalogue, and not a harness's listing.`,
  );
}

function sizeOf(groups: UnusedGroup[]): string {
  const count = groups.flatMap(({ skills }) => skills).length;
  const bytes = groups.reduce((sum, { bytes }) => sum + bytes, 0);
  return `${plural(count, "skill")}, about ${estimateTokens(bytes)} tokens`;
}

function remediesFor(
  { plugin, owner, skills, switches }: UnusedGroup,
): string[] {
  const lines = switches.map(({ harness, setting, file, isWholePlugin }) => {
    const { title } = HARNESSES[harness];
    if (!setting) {
      return plugin
        ? `${title} switches off only a whole plugin, and the rest of this one is in use.`
        : `${title}: move them out of the directory.`;
    }
    const others = isWholePlugin || skills.length === 1
      ? ""
      : ", and likewise for the others";
    return `${title}: ${setting} in ${shortPath(file!)}${others}`;
  });
  return plugin ? lines : [REMEDIES[owner], ...lines];
}
