// Tells by its path what is not there to be used today: a fixture, or a record of the past.

const FIXTURES =
  /^(?:.*fixtures?_*|test[-_]?data|_*(?:templates?|examples?)_*|third_party|.*\{\{.*)$/i;
/** Below `skills/`, such a name is that of a skill or a category. */
const AMBIGUOUS =
  /^_*(?:tests?|e2e|specs?|mocks?|samples?|evals?|vendor|dist|build|te?mp|\.cache)_*$/i;
const TEMPLATE_FOLDER =
  /^(?:_example|[._]*(?:skill[-_])?template(?:[-_]skill)?_*|.*\{\{.*)$/i;
const TEMPLATE_PAGE =
  /(?:^|[_.-])(?:template|examples?|sample|skeleton|scaffold)(?:[_.-].*)?\.md$/i;

/** For the relative path of a skill's folder or of a file. That of a directory must end in `/`. */
export function isFixture(path: string): boolean {
  const folders = path.split("/");
  const name = folders.pop()!;
  const skills = folders.indexOf("skills");
  const above = skills < 0 ? folders : folders.slice(0, skills);
  return above.some((folder) => AMBIGUOUS.test(folder)) ||
    folders.some((folder) => FIXTURES.test(folder)) ||
    [...folders, name].some((folder) => TEMPLATE_FOLDER.test(folder)) ||
    TEMPLATE_PAGE.test(name);
}

const HISTORY_FOLDER =
  /(?:^|\/)(?:\.changeset|change[_-]?logs?|release[_-]?notes)(?:\.d)?\//i;
const HISTORY_FILE =
  /(?:^|\/)(?:change[_-]?log|changes|history|news|release[_-]?notes|releases)(?:(?:[._-][^/]*)?\.(?:mdx?|rst|txt))?$/i;
/** A subagent, a command or a reference that is named so tells how to write one. */
const HOW_TO = /(?:^|\/)(?:agents|commands|prompts|references)\/[^/]*$/;

/** Whether a file is a record of the past, which is right to use old names. */
export function isHistory(path: string): boolean {
  return (HISTORY_FOLDER.test(path) || HISTORY_FILE.test(path)) &&
    !HOW_TO.test(path);
}
