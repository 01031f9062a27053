/** The same as in deno.json and package.json. */
export const VERSION = "0.4.0";
