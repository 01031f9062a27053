// How sure it is that a path in Markdown names a file of the skill.
import { basename } from "../../host/paths.ts";
import type { Severity } from "../../skills/diagnostic.ts";
import { onceEach } from "../../text/once_each.ts";
import type { ParsedSkill } from "../parsed_skill.ts";
import {
  isAbsolute,
  type Mention,
  mentionsOf,
  OWN_FOLDERS,
} from "./mentions.ts";

const PLACEHOLDER =
  /[*{}<>$%[\]|…]|\.\.\.|(?:^|[/_-])(?:(?:file|script)[-_]?name|foo|baz|x{1,3}|your|my|some|path\/to)(?:[-_./]|$)|(?:^|\/)bar\b|^url(?:[-_./]|$)|[/_-]url$/i;

const GENERATED = /^(?:\.?v?env\b|node_modules\/|dist\/|build\/|target\/)/;

const CLIMBING =
  /^\.\.\/(?:.*\/(?:SKILL|references\/.*)\.md|[\w-]+\/(?:scripts|assets)\/.*)$/;

/** A page in one of these is the skill's own if the reader is sent to it. */
const BUNDLE = /^(?:examples|templates|guides|rules|workflows)\/[^/]+\.md$/;

const BUNDLED_BEFORE = /(?:\bbundled [\w ]{0,20}|\bsibling file )`$|^license:/i;
const BUNDLED_AFTER =
  /^[`*\s]*(?:in this (?:directory|folder|skill)|(?:in|from) th(?:is|e) skill(?:'s)? (?:directory|folder))/;
const SEE = /(?:\bsee|см\.|— в) [`*]*$/i;

/** The sentence sends the reader to the file. */
const POINTER =
  /(?:\b(?:see|read|open|consult|refer to|load|follow|bundled|documented in|details in)|(?<![а-я])(?:см|смотри|читай|прочитай|подробн[а-я]*))(?![a-zа-я])[^.;]{0,60}$|(?:参见|参考|详见|阅读).{0,20}$/i;

/** The sentence speaks of a file that need not exist, or not here. */
const SUPPOSITION =
  /(?:\be\.g\.|\b(?:for example|example:|such as|like|would|could|might|create[sd]?|generate[sd]?|write|writes|save[sd]?|outputs?|add|if|your|(?:repo|project|user)'s)\b|например|созда|сохран)[^.;|]{0,50}$/i;

const EXAMPLES = /^\W*(?:examples?|e\.g\.|примеры?)[*_ ]*:/i;
const CITATION =
  /(?:\b(?:see(?: also)?|refer to|consult|(?:described|documented|defined|details(?: are)?) in)|(?<![а-я])см\.):? (?:the )?[`*]*$/i;
/** Documents that any project may have, and that a skill cannot bring along. */
const OF_PROJECT =
  /(?:^|\/)(?:README|AGENTS|CLAUDE|GEMINI|CONTRIBUTING|CHANGELOG|CONTEXT|CONVENTIONS|SECURITY|ARCHITECTURE|SKILL|TODO|PLAN|SPEC|DESIGN|ROADMAP|NOTES|MEMORY)\.md$|\.local\.md$|^\./;
const MAKING =
  /\b(?:creat|generat|writ|sav|output|stor|cach|append|produc|emit|export)\w*(?![^.;|]*\b(?:see|using|with|from|per|run|by)\b)[^.;|]{0,60}$|(?:созда|сохран|запис)[^.;|]{0,40}$|(?:\s>>?|\s-o|--out\w*)[ =]["']?$/i;
const MADE_AFTER =
  /^[`*"\s(—:-]*(?:is |are |gets )?(?:auto-?)?(?:created|generated|written|cached?|git-?ignored)\b/i;
const SUPPOSED_AFTER =
  /^:\d|^[`*\s(]*(?:(?:file|folder|script) (?:[\w-]+ ){0,6}?)?(?:would|could|might|if (?:it exists|present)|(?:in|at) (?:your|the (?:target|user's|project|repo)))\b/i;

/** Narrower than a supposition: "Add your query to" a file of the project needs that file. */
const PROSPECT =
  /(?:\be\.g\.|\b(?:example|such as|(?:create|generate|write|save|output|produce)s?(?![^.;|]*\b(?:see|using|with|from|per|run|by)\b)|(?:written|saved) (?:to|as)|new file)\b|например|созда|сохран)[^.;|]{0,50}$|\b(?:add|like) `$/i;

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
  /** It is under `references/`, or is a page in a folder of the same meaning. */
  isReference: boolean;
  /** A code span leads up to a file of another skill. */
  isClimbing: boolean;
  isGenerated: boolean;
  /** Its kind is one that programs write as they run. */
  isData: boolean;
  /** It stands in a list of examples, or is "a `file`" that would be of use. */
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
  [{ isClimbing: true }, "warning"],
  [{ isListed: true }, "warning"],
  [{}, "info"],
];

/** How serious it is that the file is missing. Undefined when the skill's own file is not meant. */
export function severityOf(
  mention: Mention,
  there: Set<string>,
  skill: ParsedSkill,
): Severity | undefined {
  const cues = cuesOf(mention, there, skill);
  if (!cues) return undefined;
  const holds = ([cue, value]: [string, boolean]) =>
    cues[cue as keyof Cues] === value;
  return VERDICTS.find(([row]) => Object.entries(row).every(holds))![1];
}

function cuesOf(
  mention: Mention,
  there: Set<string>,
  skill: ParsedSkill,
): Cues | undefined {
  const { path, isAnchored, form, before, after, language } = mention;
  const isLink = form === "link";
  const top = path.includes("/") ? path.slice(0, path.indexOf("/")) : "";
  const isExplicit = isLink || isAnchored;
  const isUsualFolder = OWN_FOLDERS.includes(top.toLowerCase());
  const hasFolder = there.has(top);
  const isReference = /^references\/|^(?:reference|resources)\/.*\.md$/.test(
    path,
  );
  const isClimbing = form === "code" && CLIMBING.test(path);
  const isPointed = POINTER.test(before) && !SUPPOSED_AFTER.test(after);
  const isCandidate = isExplicit || isUsualFolder || hasFolder || isReference ||
    isClimbing || (isPointed && BUNDLE.test(path)) ||
    (top === "" && isBundled(mention));
  const isCited = !isCandidate && isCitation(mention, skill);
  if (!isCandidate && !isCited) return undefined;
  if (isAbsolute(path) || isPlaceholder(mention)) return undefined;
  return {
    isLink,
    isExplicit,
    // In prose, `scripts/tools` is as likely to mean "scripts or tools".
    isFile: /[^/.]\.[a-z]\w{0,9}$/i.test(path) ||
      (isUsualFolder && hasFolder && form !== "prose" && !path.endsWith("/")),
    isBare: top === "",
    isUsualFolder,
    hasFolder,
    isReference,
    isClimbing,
    isGenerated: GENERATED.test(path),
    isData: /\.(?:jsonl?|csv|db|sqlite|log|env)$/.test(path),
    isExample: EXAMPLES.test(mention.lead) ||
      (/\ban? `$/i.test(before) && SUPPOSED_AFTER.test(after)),
    isMade: isMade(path, skill),
    isCited,
    isSupposed: isSupposed(mention),
    isPointed,
    isListed: form !== "fence" && /^\s*(?:[-*+|]|\d+\.)[\s*`]*$/.test(before),
    isForeign: form === "fence" && FOREIGN_FENCE.test(language),
  };
}

/** A bare file name is usually the user's, unless the sentence says otherwise. */
function isBundled({ path, form, before, after }: Mention): boolean {
  const isSaid = BUNDLED_AFTER.test(after) || BUNDLED_BEFORE.test(before) ||
    // The files of a project have short or capital names: README.md, plan.md.
    (/^[a-z\d]+(?:-[a-z\d]+)+\.md$/.test(path) &&
      SEE.test(before));
  return isSaid && form !== "fence" && !path.startsWith(".");
}

export function isPlaceholderPath(path: string): boolean {
  return PLACEHOLDER.test(path) || /YYYY|(?<![A-Z])NN|[a-z_-]N\./.test(path);
}

/** The words next to a path say that it is yet to be made, optional, or an example. */
export function isProspective(
  { before, after }: Pick<Mention, "before" | "after">,
): boolean {
  return PROSPECT.test(before) || MADE_AFTER.test(after) ||
    SUPPOSED_AFTER.test(after.replace(/^:\d+/, "")) ||
    /^`? exists\b/.test(after);
}

function isSupposed({ before, after }: Mention): boolean {
  return SUPPOSITION.test(before) || SUPPOSED_AFTER.test(after);
}

function isPlaceholder({ path, form, after }: Mention): boolean {
  return isPlaceholderPath(path) || (form !== "link" && /^[[({]/.test(after));
}

function isCitation(mention: Mention, { graph, home }: ParsedSkill): boolean {
  const { path, form, before, after } = mention;
  if (!path.endsWith(".md")) return false;
  if (OF_PROJECT.test(path) || !CITATION.test(before)) return false;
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

/** Whether the skill writes this file, to judge by its name or by a sentence. */
function isMade(path: string, skill: ParsedSkill): boolean {
  return !isAuthored(path) &&
    (/(?:^|[/._-])(?:cache|outputs?|logs?)[/.]|\.log$/.test(path) ||
      madePaths(skill).has(path));
}

const madePaths = onceEach((skill: ParsedSkill) =>
  new Set(mentionsOf(skill).filter(saysItIsMade).map(({ path }) => path))
);

function saysItIsMade({ form, before, after }: Mention): boolean {
  return form !== "link" && (MAKING.test(before) || MADE_AFTER.test(after));
}
