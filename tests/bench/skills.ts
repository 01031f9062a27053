// Skills to time things on. Each set is a project with `.claude/skills`.
import fs from "node:fs";
import { dirname } from "node:path";
import { scan } from "../../mod.ts";
import { put, read, tree } from "../support.ts";

let state = 1;
const random = () => (state = state * 48271 % 2147483647) / 2147483647;
const pick = (items) => items[Math.floor(random() * items.length)];

const SYLLABLES = [..."bcdfglmnprstv"].flatMap((c) =>
  [..."aeiou"].map((v) => c + v)
);
const WORDS = Array.from(
  { length: 5000 },
  (_, at) =>
    Array.from(
      { length: 1 + Math.min(3, Math.log10(at + 1)) },
      () => pick(SYLLABLES),
    ).join(""),
);

/** Common words far more often than rare ones, as in prose. */
const words = (count) =>
  Array.from(
    { length: count },
    () => WORDS[Math.floor(WORDS.length ** random()) - 1],
  ).join(" ");

export const GENERATED_PROMPT = words(30);

export function generated(count, bodyBytes = 5000) {
  const project = tree();
  const paragraph = `## ${words(3)}\n\n- ${words(70)}.\n\n`;
  const body = paragraph.repeat(Math.ceil(bodyBytes / paragraph.length));
  state = count;
  for (let at = 0; at < count; at++) {
    const name = `${pick(WORDS)}-${at}`;
    const text = `${words(25)}. Use when ${words(25)}.`;
    const value =
      [text, text, `'${text}'`, `"${text}"`, `>-\n  ${text}`][at % 5];
    put(project, {
      [`.claude/skills/${name}/SKILL.md`]:
        `---\nname: ${name}\ndescription: ${value}\n---\n\n${body}`,
    });
  }
  return project;
}

/** Real skills, evenly spread over the corpus; past its size, renamed copies. */
export function sampled({ flat }, count) {
  const project = tree({ ".claude/skills/": "" });
  // One of the peers stops at the first skill that it cannot parse.
  const { skills: all, diagnostics } = scan(flat);
  const skills = all.filter(({ path }) =>
    !diagnostics.some((d) => d.path === path)
  );
  for (let at = 0; at < count; at++) {
    const { name, path } = skills[Math.floor(at * skills.length / count)];
    const taken = fs.existsSync(`${project}/.claude/skills/${name}`);
    const folder = `.claude/skills/${taken ? `${name}-2` : name}`;
    fs.cpSync(fs.realpathSync(dirname(path)), `${project}/${folder}`, {
      recursive: true,
    });
    if (taken) {
      put(project, {
        [`${folder}/SKILL.md`]: read(path).replace(name, `${name}-2`),
      });
    }
  }
  return project;
}
