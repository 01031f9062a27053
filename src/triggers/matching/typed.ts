// Tells what a person asks for from what a harness adds and what they forbid.
import { matchesIn } from "../../text/matches.ts";
import { endsOf } from "./requests.ts";

/** The whole prompt is another agent's report, or the harness's own message. */
const NOT_TYPED =
  /^<(?:[a-z]{1,20}[-_]){1,3}(?:notification|report)[ >]|^<(?:(?:sub)?agent|teammate|cross-session|peer)[-_]message[ >]|^(?:This session is being continued from|Base directory for this skill:|\w{1,20} hook feedback:)/m;
/** Harnesses join the words of their tags with `-` or `_`, which HTML does not. */
const TAG =
  /<(\/?)([a-z]{1,30}(?:[-_][a-z]{1,30}){1,5}|reminder|attachments?|environment|file|skill)(?: [^<>]{0,1000})?>/gi;
/** The tags that a harness puts around the person's own words. */
const WRAPPER = /(?:query|request|prompt|args|^user.\w+|^command-name)$/i;
/** Codex's editor puts the request after the open tabs, and Gemini CLI puts files after it. */
const BEFORE =
  /^# (?:Context from my IDE|Files mentioned)[^]*?\n## My request.*/;
const AFTER = /--- Content from referenced files ---[^]*/;
const PLACEHOLDER = /\[(?:Image|Pasted|Request interrupted)[^\]\n]{0,300}\]/g;

/** A prompt without the text that a harness or an editor has added. */
export function typedIn(whole: string): string {
  const prompt = endsOf(whole);
  const tags = matchesIn(prompt, TAG);
  const lastClosed = new Map(
    tags.filter((tag) => tag[1]).map((tag) => [tag[2], tag.index]),
  );
  let [text, from] = ["", 0];
  let open: string | undefined;
  for (const { 0: tag, 1: slash, 2: name, index } of tags) {
    if (open) {
      if (slash && name === open) {
        [open, from] = [undefined, index + tag.length];
      }
    } else if (index <= (lastClosed.get(name) ?? -1)) {
      text += prompt.slice(from, index);
      from = index + tag.length;
      if (NOT_TYPED.test(tag) && !slash) return "";
      if (!slash && !WRAPPER.test(name)) open = name;
    }
  }
  text = (text + prompt.slice(from)).trim();
  if (NOT_TYPED.test(text.slice(0, 60))) return "";
  return text.replace(BEFORE, "").replace(AFTER, "").replace(PLACEHOLDER, "");
}

const CLAUSE_START = "(?<=^|[\\n(,;:.!?*—-] ?|\\b(?:and|but|so|please|just) )";
/** An order has no subject: "the migrations do not run" forbids nothing. */
const ENGLISH = [
  `${CLAUSE_START}(?:do not|don['’]?t|never)(?! (?:forget|hesitate|know|understand|see|think|mind)\\b)`,
  "(?:(?:do not|don['’]?t) (?:want|need)|no need|(?:you|we) (?:must|should)(?: not|n['’]t)|let['’]?s not)",
  "(?:without|instead of|rather than) (?:using|running|the(?= \\S+ skill))",
].join("|");
const RUSSIAN =
  "(?<![а-я])не (?:надо|нужно|стоит|хочу|(?!забудь|забывай)[а-я]{2,20}(?:[аеяу]й|йте|ите|[^аеиоуыя]ь|[^аеиоуыя]и)(?![а-я]))";
const CHINESE =
  "不要(?!忘)|不用|不必|不需要|无需|请勿|(?<=^|[，。请先 ])别(?![忘的人])";
/** To the end of the clause. A full stop inside a word ends nothing. */
const REST =
  "(?:(?! but | just | и | а | но )[^\\n,;.!?)—，。；！？]|\\.(?=\\w))*";
/** Every ban has one of these. Most prompts have none, and so need no larger pattern. */
const NEGATION =
  /n[o'’]?t\b|\bno |never|without|instead|rather|не |[不无勿别]/i;

/** Splits a text into the clauses that forbid something, and the rest. */
export function splitBans(text: string): { wanted: string; banned: string } {
  let banned = "";
  if (!NEGATION.test(text)) return { wanted: text, banned };
  const ban = new RegExp(
    `(?:\\b(?=[dnywlir])(?:${ENGLISH})\\b|${RUSSIAN}|${CHINESE})${REST}`,
    "gi",
  );
  const wanted = text.replace(ban, (clause) => {
    banned += `${clause}\n`;
    return ";";
  });
  return { wanted, banned };
}
