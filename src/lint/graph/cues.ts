// How sure it is that a path in Markdown names a file of the skill.
import { basename } from "../../host/paths.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { indexBy } from "../../text/group_by.ts";
import { onceEach } from "../../text/once_each.ts";
import type { Subject } from "../subject.ts";
import type { Mention } from "./mention.ts";
import { isAbsolute, mentionsOf, OWN_FOLDERS } from "./mentions.ts";

const PLACEHOLDER =
  /[*{}<>$%[\]|…]|\.\.\.|(?:^|[/_-])(?:file-?name|foo|bar|baz|x{1,3}|your|my|some|path\/to|url)(?:[-_./]|$)/i;

const GENERATED = /^(?:\.?v?env\b|node_modules\/|dist\/|build\/|target\/)/;

const BUNDLED_BEFORE =
  /(?<=(?:\bbundled [\w ]{0,20}|\bsibling file )`)|(?<=^license:.{0,112})/imy;
const BUNDLED_AFTER =
  /(?:[`*]|[^\S\n]){0,106}(?:in this (?:directory|folder|skill)|(?:in|from) th(?:is|e) skill(?:'s)? (?:directory|folder))/y;
const SEE = /(?:\bsee|см\.|— в) [`*]*$/i;

/** The sentence sends the reader to the file. */
const POINTER =
  /(?:\b(?:see|read|consult|refer to|load|follow|bundled|documented in|details in)|(?<![а-я])(?:см|смотри|читай|прочитай|подробн[а-я]*))(?![a-zа-я])[^.;]{0,60}$|(?:参见|参考|详见|阅读).{0,20}$/i;

/** The sentence speaks of a file that need not exist, or not here. */
const SUPPOSITION =
  /(?:\be\.g\.|\b(?:for example|example:|such as|like|would|could|might|create[sd]?|generate[sd]?|write|writes|save[sd]?|outputs?|add|if|your|(?:repo|project|user)'s)\b|например|созда|сохран)[^.;|]{0,50}$/i;

const EXAMPLES = /^\W*(?:examples?|e\.g\.|примеры?)[*_ ]*:/i;
const CITATION =
  /(?:\b(?:see(?: also)?|refer to|consult|(?:described|documented|defined|details(?: are)?) in)|(?<![а-я])см\.):? (?:the )?[`*]*$/i;
/** Documents that any project may have, and that a skill cannot bring along. */
const OF_PROJECT =
  /(?:^|\/)(?:README|AGENTS|CLAUDE|GEMINI|CONTRIBUTING|CHANGELOG|CONTEXT|CONVENTIONS|SECURITY|ARCHITECTURE|SKILL|TODO|PLAN|SPEC|DESIGN|ROADMAP|NOTES|MEMORY)\.md$|^\./;
const MAKING =
  /\b(?:creat|generat|writ|sav|output|stor|cach|append|produc|emit|export)\w*(?![^.;|]*\b(?:see|using|with|from|per|run|by)\b)[^.;|]{0,60}$|(?:созда|сохран|запис)[^.;|]{0,40}$|(?:\s>>?|\s-o|--out\w*)[ =]["']?$/i;
const MADE_AFTER =
  /^[`*"\s(—:-]*(?:is |are |gets )?(?:auto-?)?(?:created|generated|written|cached?|git-?ignored)\b/i;
const SUPPOSED_AFTER =
  /^:\d|^[`*\s(]*(?:(?:file|folder|script) (?:[\w-]+ ){0,6}?)?(?:would|could|might|if (?:it exists|present)|(?:in|at) (?:your|the (?:target|user's|project|repo)))\b/i;

const FOREIGN_FENCE =
  /^(?:ya?ml|dockerfile|json[c5]?|toml|hcl|makefile|groovy|markdown|md|html|xml|css|[jt]sx?|javascript|typescript|diff|gitignore)$/;

/** What a mention's form and its sentence tell. */
interface Cues {
  isLink: boolean;
  /** A link, or a path with a prefix that names the skill. */
  isExplicit: boolean;
  /** It names a file, not a folder or a pair of words. */
  isFile: boolean;
  /** It has no folder. */
  isBare: boolean;
  /** Its first folder is one that skills usually have. */
  isUsualFolder: boolean;
  /** Its first folder is in the skill. */
  hasFolder: boolean;
  isReference: boolean;
  isGenerated: boolean;
  /** Its kind is one that programs write as they run. */
  isData: boolean;
  /** It stands in a list of examples. */
  isExample: boolean;
  /** Somewhere the skill says that it writes this file. */
  isMade: boolean;
  /** A "see" sends the reader to a document that is nowhere in the repository. */
  isCited: boolean;
  isSupposed: boolean;
  isPointed: boolean;
  isListed: boolean;
  /** It is in a fence whose language is not a shell's. */
  isForeign: boolean;
}

/** The first row whose cues all hold decides. */
const VERDICTS: [Partial<Cues>, Severity | undefined][] = [
  [{ isLink: true, isExample: true }, "info"],
  [{ isExample: true, isExplicit: false }, undefined],
  [{ isMade: true, isLink: false }, undefined],
  [{ isMade: true }, "info"],
  [{ isLink: true, isUsualFolder: true }, "error"],
  [{ isLink: true, hasFolder: true }, "error"],
  [{ isFile: false }, undefined],
  [{ isData: true, isBare: true, isExplicit: true, isLink: false }, "warning"],
  [{ isExplicit: true, isUsualFolder: true, isSupposed: false }, "error"],
  [{ isExplicit: true, hasFolder: true, isSupposed: false }, "error"],
  [{ isExplicit: true, isBare: true, isSupposed: false }, "error"],
  [{ isExplicit: true, isUsualFolder: true }, "warning"],
  [{ isExplicit: true, hasFolder: true }, "warning"],
  [{ isExplicit: true, isBare: true }, "warning"],
  // Another folder may be made by a build, or be another skill's.
  [{ isExplicit: true, isGenerated: false, isSupposed: false }, "warning"],
  [{ isExplicit: true }, "info"],
  [{ isCited: true }, "warning"],
  [{ isBare: true, isSupposed: true }, undefined],
  [{ isBare: true }, "warning"],
  [{ isReference: true, hasFolder: true }, "warning"],
  [{ isForeign: true }, undefined],
  [{ isPointed: true }, "warning"],
  [{ isSupposed: true, hasFolder: true }, "info"],
  [{ isSupposed: true }, undefined],
  [{ hasFolder: true }, "warning"],
  [{ isReference: true }, "warning"],
  [{ isListed: true }, "warning"],
  [{}, "info"],
];

const ROWS = VERDICTS.map(([row, severity]) => ({
  needs: Object.entries(row) as [keyof Cues, boolean][],
  severity,
}));

/** Undefined when this is no claim about a file of the skill. */
export function sureness(
  mention: Mention,
  there: Set<string>,
  skill: Subject,
): Severity | undefined {
  const cues = cuesOf(mention, there, skill);
  if (!cues) return undefined;
  const holds = ([cue, value]: [keyof Cues, boolean]) => cues[cue] === value;
  return ROWS.find(({ needs }) => needs.every(holds))!.severity;
}

function cuesOf(
  mention: Mention,
  there: Set<string>,
  skill: Subject,
): Cues | undefined {
  const { path, isAnchored, span: { isLink } } = mention;
  const top = path.includes("/") ? path.slice(0, path.indexOf("/")) : "";
  const isExplicit = isLink || isAnchored;
  const isUsualFolder = OWN_FOLDERS.includes(top.toLowerCase());
  const hasFolder = there.has(top);
  const isCandidate = isExplicit || isUsualFolder || hasFolder ||
    (top === "" && isBundled(mention));
  if (isAbsolute(path) || (!isCandidate && !path.endsWith(".md"))) {
    return undefined;
  }
  const isCited = !isCandidate && isCitation(mention, skill);
  if ((!isCandidate && !isCited) || isPlaceholder(mention)) return undefined;
  const { form, before, after, language } = mention;
  return form && {
    isLink,
    isExplicit,
    // In prose, `scripts/tools` is as likely to mean "scripts or tools".
    isFile: /[^/.]\.[a-z]\w{0,9}$/i.test(path) ||
      (isUsualFolder && hasFolder && form !== "prose" && !path.endsWith("/")),
    isBare: top === "",
    isUsualFolder,
    hasFolder,
    isReference: top === "references",
    isGenerated: GENERATED.test(path),
    isData: /\.(?:jsonl?|csv|db|sqlite|log|env)$/.test(path),
    isExample: EXAMPLES.test(mention.lead),
    isMade: isMade(path, skill),
    isCited,
    isSupposed: SUPPOSITION.test(before) || SUPPOSED_AFTER.test(after),
    isPointed: POINTER.test(before) && !SUPPOSED_AFTER.test(after),
    isListed: form !== "fence" && /^\s*(?:[-*+|]|\d+\.)[\s*`]*$/.test(before),
    isForeign: form === "fence" && FOREIGN_FENCE.test(language),
  };
}

/** A bare file name is usually the user's, unless the sentence says otherwise. */
function isBundled(mention: Mention): boolean {
  const { path } = mention;
  const isSaid = mention.endsAt(BUNDLED_AFTER) ||
    mention.startsAt(BUNDLED_BEFORE) ||
    // The files of a project have short or capital names: README.md, plan.md.
    (/^[a-z\d]+(?:-[a-z\d]+)+\.md$/.test(path) &&
      SEE.test(mention.before));
  return isSaid && mention.form !== "fence" && !path.startsWith(".");
}

export function isPlaceholderPath(path: string): boolean {
  return PLACEHOLDER.test(path) || /YYYY|NN|[a-z_-]N\./.test(path);
}

function isPlaceholder({ path, span, after }: Mention): boolean {
  return isPlaceholderPath(path) || (!span.isLink && /^[[({]/.test(after));
}

function isCitation(mention: Mention, { graph, home }: Subject): boolean {
  const { path, before } = mention;
  if (OF_PROJECT.test(path) || !CITATION.test(before)) return false;
  const { form, after } = mention;
  if (form === "fence" || SUPPOSED_AFTER.test(after)) return false;
  // A short bare name, such as plan.md, is a file of the user's.
  const isDistinct = /[/_-]|^[A-Z]+\./.test(path);
  return isDistinct && !/\bif\b/i.test(before + after) &&
    !graph.repositoryOf(home).files.has(basename(path));
}

/** A script or a reference comes from the author. What a skill writes is data. */
function isAuthored(path: string): boolean {
  return /\.(?:[bz]?a?sh|py|rb|ps1|[cm]?[jt]s)$|^references\/.*\.md$/.test(
    path,
  );
}

/** By a sentence on that path. */
function isMade(path: string, skill: Subject): boolean {
  return !isAuthored(path) &&
    (/(?:^|[/._-])(?:cache|outputs?|logs?)[/.]/.test(path) ||
      anyMakes(mentionsByPath(skill).get(path)!));
}

const mentionsByPath = onceEach((skill: Subject) =>
  indexBy(mentionsOf(skill), ({ path }) => path)
);

/** Once for each path, however often the skill names it. */
const anyMakes = onceEach((same: Mention[]) => same.some(makes));

function makes(mention: Mention): boolean {
  return !mention.span.isLink &&
    (MAKING.test(mention.before) || MADE_AFTER.test(mention.after)) &&
    mention.form !== undefined;
}
