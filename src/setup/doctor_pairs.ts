// What doctor says of two set-ups that run in one harness.
import {
  isEmpty,
  renderWithinBudget,
  visibleSkills,
} from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { HookContext } from "../hook/load.ts";
import { shortPath } from "../host/paths.ts";
import { bad, type Check, note } from "./check.ts";
import type { Setup } from "./setups.ts";

export interface Running {
  setup: Setup;
  offer: HookContext;
}

export function checkPairs(harness: Harness, all: Running[]): Check[] {
  const sending = all.filter(({ offer }) => !isEmpty(offer.catalogue));
  return sending.flatMap((first, at) =>
    sending.slice(at + 1).map((second) => checkPair(harness, [first, second]))
  );
}

function checkPair({ name }: Harness, pair: Running[]): Check {
  const paths = pair.map(({ setup }) => shortPath(setup.path));
  const both = `${name}: the hooks in ${paths.join(" and ")}`;
  const remedy =
    `Remove one: "skillcat uninstall ${name}" does, with or without --user, unless it is a plugin or was written by hand.`;
  const texts = pair.map(({ offer }) =>
    renderWithinBudget(offer.catalogue, offer.options).text
  );
  if (texts[0] !== texts[1]) {
    const text = `${both} send different catalogues, so the model gets both`;
    const names = pair.flatMap(({ offer }) =>
      visibleSkills(offer.catalogue.skills)
    )
      .map(({ name }) => name);
    const overlap = new Set(names).size < names.length;
    return overlap
      ? bad(text, `Give them the same options. ${remedy}`)
      : note(text);
  }
  // A hand-written entry keeps a memory only when its options need one.
  const shareMemory = pair.every(({ setup, offer: { options } }) =>
    setup.kind !== "manual" || options.onChange || options.suggest
  );
  return shareMemory
    ? note(`${both} send the same catalogue, so the model gets it once`)
    : bad(
      `${both} share no memory, so the model gets the catalogue twice`,
      remedy,
    );
}
