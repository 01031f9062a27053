import { explainWhyDue, type Pointer } from "../catalogue/pointers.ts";
import { visibleSkills } from "../catalogue/render.ts";
import { shorten } from "../catalogue/shorten.ts";
import { HARNESSES } from "../harnesses/all.ts";
import { type Harness, HARNESS_NAMES } from "../harnesses/harness.ts";
import { renderPointing } from "../hook/answer.ts";
import { decide } from "../hook/decide.ts";
import { type HookContext, loadHookContext } from "../hook/load.ts";
import type { DecisionFacts } from "../hook/pointing.ts";
import { NOTHING_HELD } from "../hook/recall.ts";
import {
  findSkillsDueAfterUse,
  readShellUse,
  type ToolUse,
} from "../hook/tool_use.ts";
import { absolute, isInside, shortPath } from "../host/paths.ts";
import { cwd } from "../host/process.ts";
import { promptFileLocator } from "../project/checkouts.ts";
import { withNativeSkills } from "../project/harness_view.ts";
import { findSkills, openProject, type Project } from "../project/project.ts";
import { withPublished } from "../project/published.ts";
import type { FlagValues } from "../project/settings/flags.ts";
import { pickSettingFlags, SCAN_FLAGS } from "../project/settings/options.ts";
import { UsageError } from "../project/settings/validate.ts";
import { noSuchSkillMessage } from "../skills/no_such_skill.ts";
import type { SkillSet } from "../skills/scan.ts";
import { getFullDescription, type Skill } from "../skills/skill.ts";
import { hasTriggers, TRIGGER_KINDS } from "../skills/triggers.ts";
import { escapeLineForTerminal, quote } from "../text/escape.ts";
import {
  describeVerdict,
  proposePhrase,
} from "../triggers/matching/explain.ts";
import { BEST_BODIES, Matcher } from "../triggers/matching/matcher.ts";
import {
  getScoreThreshold,
  isSuggested,
  type JudgedMatch,
  judgePrompt,
  MAX_SUGGESTIONS,
  MIN_SHARE_OF_BEST,
  type Suggestion,
  toSuggestion,
} from "../triggers/matching/verdict.ts";
import { getJudgeOptions } from "../triggers/suggest.ts";
import { defineCommand, FORMAT_FLAG } from "./command.ts";
import {
  print,
  printJson,
  printLine,
  printNote,
  reportDiagnostics,
} from "./output.ts";

/** `--explain` shows this many of the skills that were not suggested. */
const NEAR_MISSES = 5;

const SUGGEST_FLAGS = {
  file: { value: "PATH", help: "Try an edit of this file instead of a prompt" },
  command: { value: "LINE", help: "Try this shell line, without running it" },
  explain: { help: "Show the scores, the triggers and the near misses" },
  skill: { value: "NAME", help: "Say why this skill is suggested or not" },
  harness: {
    value: HARNESS_NAMES,
    help: "Show what this harness's hook would send in a new conversation",
  },
  ...pickSettingFlags("guess"),
  ...FORMAT_FLAG,
  ...SCAN_FLAGS,
} as const;

type SuggestValues = FlagValues<typeof SUGGEST_FLAGS>;

interface SuggestContext {
  project: Project;
  found: SkillSet;
  /** The skills that may be suggested. */
  skills: Skill[];
  /** The hook that `--harness` names. */
  hook?: { harness: Harness; context: HookContext };
}

export default defineCommand({
  operands: "[PROMPT] [DIR…]",
  summary: "Show the skills suggested for a prompt, a file or a command",
  example: 'suggest "roll back the release" --explain',
  flags: SUGGEST_FLAGS,
  run(operands, values) {
    const isPrompt = values.file === undefined && values.command === undefined;
    if (isPrompt && operands.length === 0) {
      throw new UsageError("Missing PROMPT, --file or --command");
    }
    const context = loadCandidates(operands.slice(isPrompt ? 1 : 0), values);
    if (isPrompt) tryPrompt(operands[0], context, values);
    else tryToolUse(context, values);
    return reportDiagnostics(context.found.diagnostics, context.project.dirs);
  },
});

function loadCandidates(
  dirs: string[],
  { harness: name, format: _, ...values }: SuggestValues,
): SuggestContext {
  if (name) {
    const harness = HARNESSES[name];
    const context = loadHookContext(harness, {
      ...values,
      dirs,
      suggest: true,
    });
    const { project, found } = context;
    const skills = context.candidates();
    return { project, found, skills, hook: { harness, context } };
  }
  const project = withPublished(openProject(dirs, values));
  const found = findSkills(project);
  // A skill of a harness or a plugin can be tried too, if it has triggers.
  const own = new Set(found.skills);
  const all = withNativeSkills(found.skills, project, Object.values(HARNESSES))
    .filter((skill) => own.has(skill) || hasTriggers(skill));
  return { project, found, skills: visibleSkills(all) };
}

/** Returns what the hook would send for this call in a new conversation. */
function simulateHook(
  { harness, context }: NonNullable<SuggestContext["hook"]>,
  call: Omit<DecisionFacts["call"], "sender">,
): { pointers: Pointer[]; text: string } {
  if (!harness.events[call.moment]) return { pointers: [], text: "" };
  const fullCall = { ...call, sender: "" };
  const decision = decide(fullCall, harness, context, NOTHING_HELD);
  const text = renderPointing(decision, call.moment, context.options.lang);
  return { pointers: decision.pointers, text };
}

/** Says why a skill is not among the candidates. Throws if there is no such skill. */
function explainNonCandidate(name: string, context: SuggestContext): string {
  const hasName = (skill: Skill) => skill.name === name;
  const never = `${name} is never suggested`;
  if (context.found.excluded.some(hasName)) {
    return `${never}: "include" or "exclude" leaves it out. Change that setting or flag.`;
  }
  const skill = context.found.skills.find(hasName);
  if (skill?.hidden) {
    return `${never}: it is hidden. Remove its disable-model-invocation.`;
  }
  const view = context.hook?.context.view;
  const off = skill
    ? view?.whyOff(skill)
    : view?.natives().find((native) => hasName(native.skill))?.off;
  if (!off) throw new Error(noSuchSkillMessage(name, context.skills));
  return `${never} in this harness: it is switched off (${
    escapeLineForTerminal(off)
  }).`;
}

function printNumberedSkill(at: number, skill: Skill, text: string): void {
  printLine(`${at + 1}. ${skill.name}: ${text}`);
  printLine(`   ${shortPath(skill.path)}`, "dim");
}

function tryPrompt(
  prompt: string,
  context: SuggestContext,
  { explain, skill: name, format }: SuggestValues,
): void {
  const { project, skills, hook } = context;
  const sent = hook && simulateHook(hook, { moment: "prompt", prompt });
  // With a hook, any guess is allowed here, and the hook's answer then rules some out.
  const options = hook
    ? { placeFiles: promptFileLocator(project) }
    : getJudgeOptions(project, skills);
  const matcher = new Matcher(skills, BEST_BODIES);
  let all = judgePrompt(matcher, prompt, { ...options, ranksAlways: true });
  if (sent) all = all.map((match) => adjustToHook(match, sent.pointers));
  const threshold = getScoreThreshold(skills.length);
  const chosen = all.filter(isSuggested);
  const misses = all.filter((one) => !isSuggested(one)).slice(0, NEAR_MISSES);
  let why = name;
  if (name && skills.some((skill) => skill.name === name)) {
    why = explainVerdict(name, prompt, all, threshold);
  } else if (name) why = explainNonCandidate(name, context);

  if (format === "json") {
    const result = { suggestions: chosen.map(toSuggestion), text: sent?.text };
    if (!explain) return printJson({ ...result, why });
    const nearMisses = misses.map((match) => ({
      ...toSuggestion(match),
      reason: describeVerdict(match, all, threshold),
    }));
    printJson({ ...result, threshold, nearMisses, why });
  } else if (explain || why) {
    if (explain) printScores([...chosen, ...misses], all, threshold);
    if (why) print(why);
    else if (chosen.length === 0) {
      print(
        `To get a skill suggested, ${adviseOnMiss("NAME", prompt, all[0])}`,
      );
    }
  } else if (chosen.length === 0) {
    printNote("No skill fits well enough; --explain shows the near misses.");
  } else if (sent) print(sent.text.trimEnd());
  else {
    for (const [at, { skill }] of chosen.entries()) {
      printNumberedSkill(at, skill, shorten(getFullDescription(skill), 200));
    }
  }
}

/** The hook's choice wins, because it knows what the model has seen and what the harness loads. */
function adjustToHook(match: JudgedMatch, pointers: Pointer[]): JudgedMatch {
  const isSent = pointers.some(({ skill }) => skill === match.skill);
  if (isSent === isSuggested(match)) return match;
  if (isSent) return { ...match, verdict: match.fired?.reason ?? "fits" };
  const verdict = match.verdict === "fits" ? "unguessed" : "loaded";
  return { ...match, verdict };
}

function printScores(
  shown: JudgedMatch[],
  all: JudgedMatch[],
  threshold: number,
): void {
  for (const match of shown) {
    const { skill, score } = match;
    const state = isSuggested(match) ? "suggested" : "not suggested";
    const reason = describeVerdict(match, all, threshold);
    const style = isSuggested(match) ? "good" : undefined;
    print(`${score.toFixed(2)}  ${skill.name}: ${state}, as ${reason}`, style);
    const words = match.words.map(({ text }) => text).join(", ");
    print(`      words: ${words || "none"}`, "dim");
    for (const kind of TRIGGER_KINDS) {
      const triggers = skill.triggers?.[kind]?.map(quote).join(", ");
      if (triggers) print(`      ${kind}: ${triggers}`, "dim");
    }
  }
  if (shown.length === 0) {
    print("No skill shares a significant word with the prompt.");
  }
  const best = `The best match needs a score of ${threshold.toFixed(2)}`;
  print(
    `${best}; the next ${MAX_SUGGESTIONS - 1} need ${
      100 * MIN_SHARE_OF_BEST
    }% of its score.`,
  );
}

function explainVerdict(
  name: string,
  prompt: string,
  all: JudgedMatch[],
  threshold: number,
): string {
  const match = all.find(({ skill }) => skill.name === name);
  const reason = match
    ? describeVerdict(match, all, threshold)
    : "its name, description and phrases share too little with the prompt";
  if (match && isSuggested(match)) return `${name} is suggested, as ${reason}.`;
  const text = `${name} is not suggested, as ${reason}.`;
  // No trigger would change these verdicts, so there is no advice to give.
  if (match && ["banned", "loaded", "twin"].includes(match.verdict)) {
    return text;
  }
  return `${text}\nTo change that, ${adviseOnMiss(name, prompt, match)}`;
}

function adviseOnMiss(
  name: string,
  prompt: string,
  match?: JudgedMatch,
): string {
  const phrase = proposePhrase(prompt, match?.words[0]?.text);
  const advice = `write /${name} in the prompt`;
  if (!phrase) return `${advice}.`;
  const entry = `${quote(name)}: { "phrases": [${quote(phrase)}] }`;
  return `${advice}, or add a phrase to "triggers" in skillcat.json:\n  ${entry}`;
}

/** Tries a tool call that edits `file` and runs `command`, without doing either. */
function tryToolUse(
  context: SuggestContext,
  { file, command, explain, skill: name, format }: SuggestValues,
): void {
  const { project, skills, hook } = context;
  let use: ToolUse = { files: [], commands: [], opened: [] };
  if (command !== undefined) use = readShellUse(command, cwd());
  if (file !== undefined) {
    use.files.push({ kind: "edit", path: absolute(file) });
  }
  const due = findSkillsDueAfterUse(skills, use, project);
  const text = hook && simulateHook(hook, { moment: "tool", use }).text;
  let why = name;
  if (name) {
    const skill = skills.find((skill) => skill.name === name);
    why = skill ? explainDue(skill, due) : explainNonCandidate(name, context);
  }

  if (format === "json") return printJson({ suggestions: due, text, why });
  if (why) return printLine(why);
  if (explain) {
    const tried = skills.filter(({ triggers }) =>
      triggers?.files?.length || triggers?.commands?.length
    );
    for (const skill of tried) printLine(explainDue(skill, due));
    if (tried.length === 0) print("No skill has a file or command trigger.");
    return;
  }
  if (text) print(text.trimEnd());
  else {
    due.forEach((one, at) =>
      printNumberedSkill(at, one.skill, explainWhyDue(one, "en")!)
    );
    if (hook && due.length > 0) printNote(explainSilence(hook.harness));
  }
  printTriggerNote(due, project, file && absolute(file));
}

function explainSilence({ title, events }: Harness): string {
  return events.tool
    ? `The hook sends nothing, as the agent learns of the skill from ${title} or from the call itself.`
    : `The hook sends nothing, as ${title} runs no hook after a tool call.`;
}

/** Says why no trigger fires, or that reading the file would fire none. */
function printTriggerNote(due: Suggestion[], project: Project, path?: string) {
  if (due.length === 0 && path && !isInside(path, project.root)) {
    printNote(
      `No trigger fires: the file is outside the project, ${project.root}`,
    );
  } else if (due.length === 0) {
    printNote("No trigger fires. --explain shows the skills' triggers.");
  } else if (path) {
    const skills = due.filter(({ reason }) => reason === "file")
      .map(({ skill }) => skill);
    const read = { files: [{ kind: "read", path } as const], commands: [] };
    if (
      skills.length > 0 &&
      findSkillsDueAfterUse(skills, read, project).length === 0
    ) {
      printNote(
        "The file is in a skill's folder, so editing it fires the trigger, but reading it does not.",
      );
    }
  }
}

/** Says why a skill is due after the tool call, or else which triggers it has. */
function explainDue(skill: Skill, due: Suggestion[]): string {
  const own = due.find((one) => one.skill === skill);
  if (own) return `${skill.name} is due: ${explainWhyDue(own, "en")}.`;
  const lists = (["files", "commands"] as const).flatMap((kind) => {
    const triggers = skill.triggers?.[kind]?.map(quote).join(", ");
    return triggers ? `the ${kind} ${triggers}` : [];
  });
  const has = lists.join("; and ") || "no file or command trigger";
  return `${skill.name} is not due. It has ${has}.`;
}
