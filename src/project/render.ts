import { type RenderOptions, renderWithinBudget } from "../catalogue/render.ts";
import { checkOptions, RENDER_FLAGS } from "./settings/options.ts";
import type { Catalogue } from "../skills/scan.ts";

/**
 * Returns the text that goes into a prompt. The same catalogue always gives the
 * same bytes. Text and XML are `""` when there is nothing to list. Throws a
 * `RangeError` for an unknown format or language, and when the budget cannot
 * hold even the header and the last line.
 *
 * ```ts
 * import { render, scan } from "skillcat";
 * console.log(render(scan(".agents/skills"), { lang: "ru" }));
 * ```
 */
export function render(
  catalogue: Catalogue,
  options: RenderOptions = {},
): string {
  checkOptions(options, RENDER_FLAGS);
  const given = Object.entries(options)
    .filter(([, value]) => value !== undefined);
  const merged = { ...catalogue.defaults, ...Object.fromEntries(given) };
  return renderWithinBudget(catalogue, merged).text;
}
