// Recognises by their paths the files that are not meant for use: fixtures,
// examples, templates and changelogs.
import { anyOf, sequence } from "../text/regex.ts";

/** Matches a whole name against any of the patterns, ignoring case. */
function wholeName(...patterns: RegExp[]): RegExp {
  return sequence([/^/, anyOf(...patterns), /$/], "i");
}

const FIXTURE_FOLDER = wholeName(
  /.*fixtures?_*/,
  /test[-_]?data/,
  /_*(?:templates?|examples?)_*/,
  /third_party/,
);
/** These count only above `skills/`. Below it, they name a skill or a category. */
const TEST_OR_BUILD_FOLDER = wholeName(
  /_*(?:tests?|e2e|specs?|mocks?|samples?|evals?)_*/,
  /_*(?:vendor|dist|build|te?mp|\.cache)_*/,
);
const TEMPLATE_NAME = wholeName(
  /_example/,
  /[._]*(?:skill[-_])?template(?:[-_]skill)?_*/,
  /.*\{\{.*/,
);
const TEMPLATE_PAGE =
  /(?:^|[_.-])(?:template|examples?|sample|skeleton|scaffold)(?:[_.-].*)?\.md$/i;

/**
 * Whether a relative path is in a fixture, an example or a template. Pass a file,
 * a skill's folder, or a skills directory with a `/` at its end.
 */
export function isFixture(path: string): boolean {
  const folders = path.split("/");
  const name = folders.pop()!;
  const skills = folders.indexOf("skills");
  const aboveSkills = skills < 0 ? folders : folders.slice(0, skills);
  return aboveSkills.some((folder) => TEST_OR_BUILD_FOLDER.test(folder)) ||
    folders.some((folder) => FIXTURE_FOLDER.test(folder)) ||
    [...folders, name].some((part) => TEMPLATE_NAME.test(part)) ||
    TEMPLATE_PAGE.test(name);
}

const CHANGELOG_FOLDER =
  /(?:^|\/)(?:\.changeset|change[_-]?logs?|release[_-]?notes)(?:\.d)?\//i;
const CHANGELOG_STEM =
  "(?:change[_-]?log|changes|history|news|release[_-]?notes|releases)";
/** Such as `.md` or `-2024.txt`. */
const CHANGELOG_ENDING = "(?:[._-][^/]*)?\\.(?:mdx?|rst|txt)";
const CHANGELOG_FILE = new RegExp(
  `(?:^|/)${CHANGELOG_STEM}(?:${CHANGELOG_ENDING})?$`,
  "i",
);
/** In these folders, a file named like a changelog explains how to write one. */
const HOW_TO_FILE = /(?:^|\/)(?:agents|commands|prompts|references)\/[^/]*$/;

/** Whether a file is a changelog or release notes, where old names are correct. */
export function isChangelog(path: string): boolean {
  return (CHANGELOG_FOLDER.test(path) || CHANGELOG_FILE.test(path)) &&
    !HOW_TO_FILE.test(path);
}
