// What doctor says of two set-ups that run in one harness.
import { fit, isEmpty, visible } from "../catalogue/render.ts";
import type { Harness } from "../harnesses/harness.ts";
import type { Offer } from "../hook/load.ts";
import { shortPath } from "../host/paths.ts";
import { readWhole } from "../skills/read.ts";
import { VERSION } from "../version.ts";
import type { Check } from "./check.ts";
import { versionOf } from "./script.ts";
import type { Setup } from "./setups.ts";

export interface Running {
  setup: Setup;
  offer: Offer;
}

export function checkPairs(harness: Harness, all: Running[]): Check[] {
  const sending = all.filter(({ offer }) => !isEmpty(offer.catalogue));
  return sending.flatMap((first, at) =>
    sending.slice(at + 1).map((second) => checkPair(harness, first, second))
  );
}

function checkPair({ name }: Harness, a: Running, b: Running): Check {
  const pair = `${name}: the hooks in ${shortPath(a.setup.path)} and ${
    shortPath(b.setup.path)
  }`;
  const remedy =
    `Remove one: "skillcat uninstall ${name}" does, with or without --user, unless it is a plugin or was written by hand.`;
  const [first, second] = [a, b].map(({ offer }) =>
    fit(offer.catalogue, offer.options).text
  );
  if (first !== second) {
    const text = `${pair} send different catalogues, so the model gets both`;
    return listOneSkillTwice(a.offer, b.offer)
      ? {
        mark: "bad",
        text,
        details: [`Give them the same options. ${remedy}`],
      }
      : { mark: "note", text };
  }
  if (sharesMemory(a) && sharesMemory(b)) {
    const text = `${pair} send the same catalogue, so the model gets it once`;
    return { mark: "note", text };
  }
  return {
    mark: "bad",
    text: `${pair} share no memory, so the model gets the catalogue twice`,
    details: [remedy],
  };
}

function listOneSkillTwice(a: Offer, b: Offer): boolean {
  const names = new Set(visible(a.catalogue.skills).map(({ name }) => name));
  return visible(b.catalogue.skills).some(({ name }) => names.has(name));
}

/** A hand-written entry keeps a memory only when its options need one. */
function sharesMemory({ setup, offer: { options } }: Running): boolean {
  if (setup.kind === "manual") {
    return Boolean(options.onChange || options.suggest);
  }
  return versionOf(readWhole(setup.script).text ?? "") === VERSION;
}
