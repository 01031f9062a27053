// What a file or a command makes due.
import { whyDue } from "../../catalogue/pointers.ts";
import type { Harness } from "../../harnesses/harness.ts";
import {
  dueAfterUse,
  readShellUse,
  type ToolUse,
} from "../../hook/tool_use.ts";
import { absolute, isInside, shortPath } from "../../host/paths.ts";
import { cwd, write } from "../../host/process.ts";
import type { Suggestion } from "../../triggers/matching/suggest.ts";
import type { Project } from "../../project/project.ts";
import type { Skill } from "../../skills/skill.ts";
import { quote, toJson } from "../../text/escape.ts";
import { note, print, printLine } from "../terminal/output.ts";
import {
  firstAnswer,
  type Options,
  type Scope,
  whyNotRanked,
} from "./scope.ts";

export function tryToolUse(scope: Scope, options: Options): void {
  const { project, skills, hook } = scope;
  const { explain, skill: name, format } = options;
  const use = toolUseFor(options);
  const due = dueAfterUse(skills, use, project);
  const text = hook && firstAnswer(hook, { moment: "tool", use }).text;
  const why = name &&
    (whyNotRanked(name, scope) ??
      explainTrial(skills.find((skill) => skill.name === name)!, due));

  if (format === "json") {
    write("stdout", toJson({ suggestions: due, text, why }));
  } else if (why) printLine(why);
  else if (explain) printTrials(skills, due);
  else {
    if (text) print(text.trimEnd());
    else printDue(due);
    if (text === "" && due.length > 0) note(whySilent(hook!.harness));
    noteOnTrial(options, due, project);
  }
}

function whySilent({ title, events }: Harness): string {
  return events.tool
    ? `The hook sends nothing, as the agent gets that from ${title} or from the call itself.`
    : `The hook sends nothing, as ${title} runs none after a tool call.`;
}

/** A call that edits the file and runs the line. Neither is done. */
function toolUseFor({ file, command }: Options): ToolUse {
  const use = command === undefined
    ? { files: [], commands: [], opened: [] }
    : readShellUse(command, cwd());
  if (file === undefined) return use;
  const edit = { kind: "edit", path: absolute(file) } as const;
  return { ...use, files: [...use.files, edit] };
}

function printDue(due: Suggestion[]): void {
  for (const [at, one] of due.entries()) {
    printLine(`${at + 1}. ${one.skill.name}: ${whyDue(one, "en")}`);
    printLine(`   ${shortPath(one.skill.path)}`, "dim");
  }
}

/** Says what the list does not show: why nothing fires, or that a read would fire less. */
function noteOnTrial(
  { file }: Options,
  due: Suggestion[],
  project: Project,
): void {
  const path = file && absolute(file);
  if (due.length === 0) {
    const isOutside = path && !isInside(path, project.root);
    note(
      isOutside
        ? `No trigger fires: the file is outside the project, ${project.root}`
        : "No trigger fires. --explain shows the skills' triggers.",
    );
  } else if (path) {
    const skills = due.filter(({ reason }) => reason === "file")
      .map(({ skill }) => skill);
    const files = [{ kind: "read", path } as const];
    const onRead = dueAfterUse(skills, { files, commands: [] }, project);
    if (skills.length > 0 && onRead.length === 0) {
      note(
        "The file is in a skill's folder, so only an edit fires, and no read.",
      );
    }
  }
}

/** Why a skill is due or not, with the triggers that were tried. */
function explainTrial(skill: Skill, due: Suggestion[]): string {
  const own = due.find((one) => one.skill === skill);
  if (own) return `${skill.name} is due: ${whyDue(own, "en")}.`;
  const lists = (["files", "commands"] as const).flatMap((kind) => {
    const triggers = skill.triggers?.[kind]?.map((one) => quote(one)) ?? [];
    return triggers.length > 0 ? `${kind} ${triggers.join(", ")}` : [];
  });
  return lists.length > 0
    ? `${skill.name} is not due. It has the ${lists.join("; and the ")}.`
    : `${skill.name} is not due. It has no file or command trigger.`;
}

function printTrials(skills: Skill[], due: Suggestion[]): void {
  const tried = skills.filter(({ triggers }) =>
    triggers?.files?.length || triggers?.commands?.length
  );
  for (const skill of tried) printLine(explainTrial(skill, due));
  if (tried.length === 0) print("No skill has a file or command trigger.");
}
