import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import { makeFolder, writeAtomic } from "../host/write.ts";
import { directoryForNew } from "./directories.ts";
import { scan } from "./scan.ts";
import { codePoints, MAX_LENGTH, nameProblem } from "./specification.ts";
import { oneLine, quote } from "./text.ts";
import { SKILL_FILE } from "./walk.ts";
import { yamlText } from "./simple_yaml.ts";

/** Where a new skill goes and what it says. */
export interface CreateOptions {
  /** Default: the project's skills directory, or `.agents/skills`. */
  dir?: string;
  /** What the skill does and when to use it. Default: made from the name. */
  description?: string;
}

/**
 * Starts a skill and returns the path of its `SKILL.md`. Throws a `RangeError`
 * for a name or description that the specification forbids, and an `Error`
 * when the skill exists.
 */
export function createSkill(name: string, options: CreateOptions = {}): string {
  const refusal = `Cannot create the skill ${quote(name)}`;
  const topic = name.replaceAll("-", " ");
  const description = oneLine(
    options.description ?? `How to work on ${topic}. Use for ${topic} tasks.`,
  );
  const problem = nameProblem(name);
  if (problem) throw new RangeError(`${refusal}: the name ${problem}`);
  if (!description || codePoints(description) > MAX_LENGTH.description) {
    throw new RangeError(
      `${refusal}: the description must have 1 to ${MAX_LENGTH.description} characters`,
    );
  }

  const dir = directoryForNew(options.dir);
  const path = child(child(dir, name), SKILL_FILE);
  const taken = stat(path) || linkTarget(path)
    ? path
    : scan(dir).skills.find((skill) => skill.name === name)?.path;
  if (taken) throw new Error(`${refusal}: it exists at ${taken}`);
  makeFolder(child(dir, name));
  writeAtomic(
    path,
    `---
name: ${yamlText(name)}
description: ${yamlText(description)}
---

# ${topic[0].toUpperCase()}${topic.slice(1)}

## Procedure

1. Read the code and documents that the task touches before changing them.

## Pitfalls
`,
  );
  return path;
}
