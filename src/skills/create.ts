// Writes a new skill from a template.
import { child } from "../host/paths.ts";
import { linkTarget, stat } from "../host/read.ts";
import { quote } from "../text/escape.ts";
import { oneLine } from "../text/one_line.ts";
import { codePoints } from "../text/size.ts";
import { yamlText } from "./front_matter/simple_yaml.ts";
import type { WriteGuard } from "./write_guard.ts";
import { scanDirectories } from "./scan.ts";
import { MAX_LENGTH, nameProblem } from "./specification.ts";
import { SKILL_FILE } from "./walk.ts";

const SKILL_TEMPLATES = {
  en: {
    description: (topic: string) =>
      `How to work on ${topic}. Use for ${topic} tasks.`,
    body:
      "## Procedure\n\n1. Read the code and documents that the task touches before changing them.\n\n## Pitfalls",
  },
  ru: {
    description: (topic: string) =>
      `Как работать с темой «${topic}». Используй в задачах по ней.`,
    body:
      "## Порядок действий\n\n1. Прежде чем менять код и документы, которых касается задача, прочитай их.\n\n## Подводные камни",
  },
};

/** Writes a new skill into `dir`, and returns the path of its `SKILL.md`. */
export function writeSkill(
  guard: WriteGuard,
  name: string,
  dir: string,
  { description: text, lang = "en" }: {
    description?: string;
    lang?: keyof typeof SKILL_TEMPLATES;
  },
): string {
  const refusal = `Cannot create the skill ${quote(name)}`;
  const topic = name.replaceAll("-", " ");
  const template = SKILL_TEMPLATES[lang];
  const description = oneLine(text ?? template.description(topic));
  const problem = nameProblem(name);
  if (problem) throw new RangeError(`${refusal}: the name ${problem}`);
  if (!description || codePoints(description) > MAX_LENGTH.description) {
    throw new RangeError(
      `${refusal}: the description must have 1 to ${MAX_LENGTH.description} characters`,
    );
  }

  const path = child(child(dir, name), SKILL_FILE);
  const findNamesake = () =>
    scanDirectories([{ path: dir, isNamed: false }]).skills
      .find((skill) => skill.name === name)?.path;
  const taken = stat(path) || linkTarget(path) ? path : findNamesake();
  if (taken) throw new Error(`${refusal}: it exists at ${taken}`);
  guard.write(
    path,
    `---
name: ${yamlText(name)}
description: ${yamlText(description)}
---

# ${topic[0].toUpperCase()}${topic.slice(1)}

${template.body}
`,
  );
  return path;
}
