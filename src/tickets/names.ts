// Tells the names in a command from its values, any of which may be a secret.
// A word is a value unless its place and its form both show it to be a name.
import { basename } from "../host/paths.ts";
import { nearest } from "../text/did_you_mean.ts";
import type { Invocation } from "./invocation.ts";

/** What stands in a ticket in place of a value. */
export const VALUE = "…";

/** Programs and subcommands so common that the word gives nothing away. */
const COMMON = new Set(
  `ack ag awk base64 bash bat biome black brew bun bundle bunx cargo cat cc clang
  cmake column composer conda convert curl deno dig docker dotnet eslint fd ffmpeg
  find fish flake8 g++ gawk gcc gh git go gofmt goimports golangci-lint gradle grep
  gsed gtimeout helm http ifconfig java javac jest jq just kubectl lsof magick make
  md5 md5sum mocha mvn mypy mysql nc netstat next node npm npx nvm open perl php pip
  pip3 pipx playwright pnpm podman poetry powershell prettier psql pwsh py pytest
  python python2 python3 rails rake realpath redis rg rspec rsync rubocop ruby ruff
  rustc sed sh sha256sum shasum shellcheck sqlite3 ssh staticcheck strings tac terraform tree ts-node tsc
  tsx unzip uv uvx vite vitest watch wget xxd yarn yq zip zsh
  add all apply branch build check checkout ci clean cli clone commit compose config
  create delete deploy describe dev diff down edit exec export fetch fix fmt format
  generate get import info init inspect install lint list log login logs ls merge
  migrate new ps publish pull push release remove reset restart restore rm run search
  serve server set show start status stop switch sync test tests typecheck uninstall
  up update upgrade validate verify version view`.split(/\s+/),
);

/** Long flags with one dash, which look just like a short flag and its value. */
const ONE_DASH = new Set(
  `auto-approve bench benchmem chdir config count cover coverprofile debug delete
  depth exec failfast force format help iname input json ldflags list maxdepth
  mindepth mmin mod mtime name newer newermt not out output path perm print print0
  printf prune race regex regextype run short size tags target timeout type update
  var var-file verbose version`.split(/\s+/),
);

/** Flags whose next word is their value, even when it starts with a dash. */
const TAKES_SECRET = /^-p$|^-[^=]*(?:pass|pw|secret|token|key|auth)[a-z]*$/i;

/** Whether it reads as words, such as `test:e2e` or `skipLibCheck`, and not as a key. */
export function isWordy(name: string): boolean {
  const parts = name.split(/[-_:.]|(?<=[a-z])(?=[A-Z][a-z])/);
  return /^\p{Ll}/u.test(name) && parts.length <= 6 &&
    parts.every((part) =>
      /^(?:\p{L}\p{Ll}{0,19}|[a-z\d]{1,5})$/u.test(part) || COMMON.has(part)
    );
}

export function isCommon(word: string): boolean {
  const name = basename(word).replace(/(?<=^python)[\d.]{1,4}$/, "");
  return COMMON.has(name) || name.split(/[-:]/).every((it) => COMMON.has(it));
}

/** Whether `word` differs too little from `name` to hold anything else. */
export function isSlipFor(word: string, name: string): boolean {
  return nearest(basename(word), [basename(name)]) !== undefined;
}

/**
 * Whether a word has the form of a program, a script, a package or a folder. An
 * assignment, an address, `user:password@host` and a long key do not.
 */
export function isPlain(word: string): boolean {
  const name = word.replace(/(?<=.)@(?:latest|next|[\d.]+)$/, "")
    .replace(/^(?:npm:|jsr:)?@/, "");
  return /^(?:-m|(?!-)[\p{L}\p{N}:./+_-]{1,60})$/u.test(name) &&
    !name.includes(":/") &&
    name.split(/[:./+_-]/).every((part) =>
      part.length <= 5 ||
      /^(?:\p{L}{1,30}\d{0,3}\p{L}{0,9}|\d{1,8})$/u.test(part)
    );
}

/** A call's arguments, one for one, with flags' names kept and each value hidden. */
export function shapeOf({ args }: Invocation): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((arg, at) => {
    if (at === end) return arg;
    // After `--` come operands, or an inner command's flags; only the clearest count.
    const isFlag = (at > end ? /^--[a-z]|^-[a-zA-Z]$/ : /^--?[a-z]/i).test(arg);
    if (!isFlag || TAKES_SECRET.test(args[at - 1] ?? "")) return VALUE;
    const [name] = arg.split("=");
    if (isFlagName(name)) return name === arg ? name : `${name}=${VALUE}`;
    return name.startsWith("--") ? VALUE : name.slice(0, 2) + VALUE;
  });
}

function isFlagName(flag: string): boolean {
  if (flag.startsWith("--")) {
    return isWordy(flag.slice(2)) &&
      !/:|(?:password|passwd|token|secret)(?!s?$|s?-)/i.test(flag);
  }
  // A few letters, as in `-la` or `-xzf`, are a group of short flags.
  return /^-(?:[a-zA-Z]|(?!p)[a-z](?:[A-Z]|[a-z]{1,2}))$/.test(flag) ||
    ONE_DASH.has(flag.slice(1));
}
