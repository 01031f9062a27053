// The npm build of the standard library has no types. These are the functions
// that skillcat uses.

declare module "@std/front-matter/yaml" {
  export function extract(text: string): { attrs: unknown; body: string };
}

declare module "@std/cli/parse-args" {
  export function parseArgs(args: string[], options: {
    boolean: string[];
    string: string[];
    collect: string[];
    negatable: string[];
    default: Record<string, unknown>;
    unknown: (arg: string, key?: string) => boolean;
  }): { _: (string | number)[]; [flag: string]: unknown };
}

declare module "@std/text/levenshtein-distance" {
  export function levenshteinDistance(a: string, b: string): number;
}

declare module "@std/path/*/basename" {
  export function basename(path: string): string;
}

declare module "@std/path/*/dirname" {
  export function dirname(path: string): string;
}

declare module "@std/path/*/relative" {
  export function relative(from: string, to: string): string;
}

declare module "@std/path/*/resolve" {
  export function resolve(...paths: string[]): string;
}

declare module "@std/path/*/from-file-url" {
  export function fromFileUrl(url: URL): string;
}

declare module "@std/yaml/parse" {
  export function parse(text: string): unknown;
}

declare module "@std/jsonc/parse" {
  export function parse(text: string): unknown;
}

declare module "@std/toml/parse" {
  export function parse(text: string): Record<string, unknown>;
}
