// Judges the files that a SKILL.md names: are they the skill's, and are they there?
import { dirname, isInside, relative, resolve } from "../host/paths.ts";
import { stat } from "../host/read.ts";
import { projectFolders } from "../project/directories.ts";
import { listContents } from "../skills/contents.ts";
import type { Severity } from "../skills/diagnostic.ts";
import type { Skill } from "../skills/skill.ts";
import type { Mention } from "./mentions.ts";
import type { Subject } from "./subject.ts";

export interface Broken extends Mention {
  kind: "missing" | "case" | "outside";
  /** How sure we are that the skill's own file is meant. */
  severity: Severity;
  /** Absolute path of the file that is there instead. */
  found?: string;
}

const OWN_FOLDERS = ["references", "scripts", "assets"];
const PLACEHOLDER =
  /[*{}<>$%[\]|…]|\.\.\.|(?:^|[/_-])(?:file-?name|foo|bar|baz|x{1,3}|your|my|some|path\/to|url)(?:[-_./]|$)/i;
const GENERATED = /^(?:\.?v?env\b|node_modules\/|dist\/|build\/|target\/)/;
const SEE = /(?:\bsee|см\.|— в) [`*]*$/i;
/** The sentence sends the reader to the file. */
const POINTER =
  /(?:\b(?:see|read|consult|refer to|load|follow|bundled|documented in|details in)|(?<![а-я])(?:см|смотри|читай|прочитай|подробн[а-я]*))(?![\p{L}])[^.;]{0,60}$|(?:参见|参考|详见|阅读).{0,20}$/iu;
/** The sentence speaks of a file that need not exist, or not here. */
const SUPPOSITION =
  /(?:\be\.g\.|\b(?:for example|example:|such as|like|would|could|might|create[sd]?|generate[sd]?|write|writes|save[sd]?|outputs?|add|if|your|(?:repo|project|user)'s)\b|например|созда|сохран)[^.;|]{0,50}$/i;
const SUPPOSED_AFTER =
  /^:\d|^[`*\s(]*(?:would|could|might|if (?:it exists|present)|(?:in|at) (?:your|the (?:target|user's|project|repo)))\b/i;
const FOREIGN_FENCE =
  /^(?:ya?ml|dockerfile|json[c5]?|toml|hcl|makefile|groovy|markdown|md|html|xml|css|[jt]sx?|javascript|typescript|diff|gitignore)$/;

const judged = new WeakMap<Subject, Broken[]>();

/** Each path that does not resolve in the skill, once, at its surest mention. */
export function brokenMentions(
  skill: Subject,
  all: readonly Skill[],
): Broken[] {
  if (!judged.has(skill)) judged.set(skill, judge(skill, all));
  return judged.get(skill)!;
}

const RANK = { error: 2, warning: 1, info: 0 };

function judge(skill: Subject, all: readonly Skill[]): Broken[] {
  const there = skill.contents.filter(({ kind }) => kind).map(({ name }) =>
    name
  );
  const exact = new Set(["SKILL.md", ...there.map((name) => name.normalize())]);
  const anyCase = new Map(there.map((name) => [name.toLowerCase(), name]));
  const baseNames = new Set(there.map((name) => name.split("/").at(-1)));
  const broken = new Map<string, Broken>();
  for (const mention of skill.mentions) {
    if (exact.has(mention.path)) continue;
    const severity = sureness(mention, exact);
    if (!severity) continue;
    const target = resolve(skill.folder, mention.path);
    const path = relative(skill.folder, target);
    if (path === "" || exact.has(path.normalize())) continue;
    // An agent finds `references/api.md` from `references/api`.
    if (mention.form !== "link" && exact.has(`${path}.md`)) continue;
    // A bare name may stand for a file in any of the skill's folders.
    if (mention.form !== "link" && !mention.isAnchored && baseNames.has(path)) {
      continue;
    }
    if (
      RANK[severity] <=
        (broken.has(path) ? RANK[broken.get(path)!.severity] : -1)
    ) continue;

    // A link to another skill is a pointer by name.
    if (path.endsWith("/SKILL.md") && stat(target)) continue;
    const cased = anyCase.get(path.toLowerCase());
    const found = cased
      ? resolve(skill.folder, cased)
      : elsewhere(skill, mention, target) ??
        (path.includes("/") ? inSibling(skill, path, all) : undefined);
    if (!cased && isAnothers(skill, mention)) continue;
    const kind = cased ? "case" : found ? "outside" : "missing";
    broken.set(path, { ...mention, path, kind, severity, found });
  }
  return [...broken.values()];
}

/** Undefined when this is no claim about a file of the skill. */
function sureness(mention: Mention, there: Set<string>): Severity | undefined {
  const { path, form, isAnchored, before, after, language } = mention;
  const isLink = form === "link";
  const top = path.includes("/") ? path.split("/")[0] : "";
  const isOwnFolder = OWN_FOLDERS.includes(top.toLowerCase());
  const isCandidate = isLink || isAnchored || isOwnFolder || there.has(top) ||
    (top === "" && isBundled(mention));
  if (!isCandidate || isPlaceholder(mention)) return undefined;
  // In prose, `scripts/tools` is as likely to mean "scripts or tools".
  const isFile = /[^/.]\.[a-z]\w{0,9}$/i.test(path) ||
    (isOwnFolder && there.has(top) && form !== "prose" && !path.endsWith("/"));
  const isSupposed = SUPPOSITION.test(before) || SUPPOSED_AFTER.test(after);

  if (isLink || isAnchored) {
    if (isOwnFolder || there.has(top)) {
      return isLink || (isFile && !isSupposed)
        ? "error"
        : isFile
        ? "warning"
        : undefined;
    }
    if (!isFile) return undefined;
    if (top === "") return isSupposed ? "warning" : "error";
    // Another folder may be made by a build, or be another skill's.
    return GENERATED.test(path) || isSupposed ? "info" : "warning";
  }

  if (!isFile) return undefined;
  if (top === "") {
    return isSupposed ? undefined : "warning";
  }
  if (top === "references" && there.has(top)) return "warning";
  if (form === "fence" && FOREIGN_FENCE.test(language)) return undefined;
  const isPointed = POINTER.test(before) && !SUPPOSED_AFTER.test(after);
  if (isSupposed && !isPointed) return there.has(top) ? "info" : undefined;
  const isListed = form !== "fence" &&
    /^\s*(?:[-*+|]|\d+\.)[\s*`]*$/.test(before);
  return there.has(top) || top === "references" || isPointed || isListed
    ? "warning"
    : "info";
}

/** A bare file name is usually the user's, unless the sentence says otherwise. */
function isBundled({ path, form, before, after }: Mention): boolean {
  if (form === "fence" || path.startsWith(".")) return false;
  if (/^[`*\s]*in this (?:directory|folder|skill)/.test(after)) return true;
  if (/\bbundled [\w ]{0,20}`$|^license:/i.test(before)) return true;
  // The files of a project have short or capital names: README.md, plan.md.
  return /^[a-z\d]+(?:-[a-z\d]+)+\.md$/.test(path) && SEE.test(before);
}

function isPlaceholder({ path, form, after }: Mention): boolean {
  return PLACEHOLDER.test(path) || /YYYY|NN|[a-z_-]N\./.test(path) ||
    (form !== "link" && /^[[({]/.test(after));
}

/** The same file beside the skill, above it, or in a sibling skill. */
function elsewhere(
  { folder }: Subject,
  { path, isAnchored }: Mention,
  target: string,
): string | undefined {
  if (!isInside(target, folder)) return stat(target) && target;
  if (isAnchored || !path.includes("/")) return undefined;
  const home = dirname(folder);
  return [...new Set([home, dirname(home), ...projectFolders(home)])]
    .map((root) => resolve(root, path)).find((path) => stat(path));
}

/** The sentence names another skill, which has the file. */
function isAnothers({ folder }: Subject, mention: Mention): boolean {
  const words = [mention.before, mention.after, ...mention.neighbours].join(" ")
    .match(/[\p{L}\p{N}-]+/gu);
  return mention.form !== "link" &&
    (words ?? []).some((word) =>
      stat(resolve(folder, "..", word, mention.path))
    );
}

const siblings = new WeakMap<readonly Skill[], Map<string, string>>();

/** The file at this path in any skill of the same directory. */
function inSibling(
  { folder }: Subject,
  path: string,
  all: readonly Skill[],
): string | undefined {
  if (!siblings.has(all)) {
    const folders = all.map(({ path }) => dirname(path));
    siblings.set(
      all,
      new Map(
        folders.flatMap((folder) =>
          listContents(folder).map(({ name, path }) =>
            [`${dirname(folder)}\0${name}`, path] as const
          )
        ),
      ),
    );
  }
  return siblings.get(all)!.get(`${dirname(folder)}\0${path}`);
}
