// Merges tickets about one problem in memory. Nothing here writes a file.
import { extractBody } from "../skills/contents.ts";
import { quote } from "../text/escape.ts";
import { plural } from "../text/format.ts";
import { groupBy } from "../text/group_by.ts";
import { matchLineEnds, oneLine } from "../text/lines.ts";
import {
  markReopened,
  setKeys,
  setLesson,
  trimList,
  trimWordings,
} from "./edit.ts";
import { parseTicket, type TicketFile } from "./ticket.ts";
import { appendHistory, noteReplaced } from "./ticket_history.ts";
import { newWording, titleKey } from "./titles.ts";

/** Merging no more at a time keeps the time linear. The `merged` key lists as many. */
const MAX_MERGED = 20;

/**
 * An agent without skillcat may write a ticket that already exists. Such repeats
 * count as `ticket add` would count them: for the done ticket with that title if
 * there is one, and otherwise for the oldest.
 */
export function mergeSameTitles(files: TicketFile[]): TicketFile[] {
  const replacements = new Map<TicketFile, TicketFile>();
  const live = files.filter(({ ticket }) =>
    ticket.status === "open" || ticket.status === "done"
  );
  for (const same of groupBy(live, ({ ticket }) => titleKey(ticket.title))) {
    const done = same.find(({ ticket }) => ticket.status === "done");
    const target = done ?? same[0];
    const repeats = same
      .filter((file) => file !== target && file.ticket.status === "open")
      .slice(0, MAX_MERGED);
    if (repeats.length === 0) continue;
    try {
      const merged = repeats.reduce(absorbRepeat, target);
      const absorbed = repeats.map((file) => markMerged(file, target));
      replacements.set(target, { ...merged, absorbed });
      repeats.forEach((file, index) => replacements.set(file, absorbed[index]));
    } catch {
      // Their front matter would be too large, so they stay apart as likely duplicates.
    }
  }
  return files.map((file) => replacements.get(file) ?? file);
}

function absorbRepeat(target: TicketFile, repeat: TicketFile): TicketFile {
  const { id } = repeat.ticket;
  if (target.merged.includes(id)) return target;
  const { path, status } = target.ticket;
  // Another branch may have written the repeat before the lesson was added.
  const written = Date.parse(`${id.slice(0, 10)}T23:59:59`);
  const predatesLesson = written < (target.learned ?? 0);
  const reopens = status === "done" && !predatesLesson;
  const text = mergeTexts(repeat, target, reopens || status === "open");
  return parseTicket(path, reopens ? markReopened(text, target.ticket) : text);
}

/** Returns `source` with the status `merged`, pointing to `target`. */
export function markMerged(source: TicketFile, target: TicketFile): TicketFile {
  const { id } = target.ticket;
  const text = setKeys(source.text, { status: "merged", into: id });
  const { path } = source.ticket;
  return parseTicket(path, appendHistory(text, `merged into ${id}.`));
}

/**
 * Returns the text of `target` with the hits and history of `source` added. If
 * `isSourceNewer`, the source's skill and lesson replace the target's.
 */
export function mergeTexts(
  source: TicketFile,
  target: TicketFile,
  isSourceNewer = false,
): string {
  const [from, into] = [source.ticket, target.ticket];
  const { length: shared } = source.conversations
    .filter((id) => target.conversations.includes(id));
  const hits = Math.max(into.hits, from.hits, into.hits + from.hits - shared);
  const reopens = from.ripe && into.status === "done" && from.lesson &&
    from.lesson.text !== into.lesson?.text;
  const sourceWins = reopens || isSourceNewer;
  const takesSkill = !into.skill ||
    (!source.isSkillGuessed && (sourceWins || target.isSkillGuessed));
  const skill = takesSkill ? from.skill : undefined;
  const lesson = sourceWins || !into.lesson ? from.lesson : undefined;
  const newWordings = [from.title, ...from.wordings ?? []]
    .flatMap((title) => newWording(into, title) ?? []);

  let text = setKeys(target.text, { hits });
  if (reopens) text = setKeys(text, { status: "open" });
  if (skill) text = setKeys(text, { skill });
  if (lesson) text = setLesson(text, lesson);
  if (from.command && !into.command) {
    text = setKeys(text, { command: from.command });
  }
  text = setKeys(text, {
    wordings: trimList(trimWordings([...into.wordings ?? [], ...newWordings])),
    conversations: trimList([...target.conversations, ...source.conversations]),
    failures: trimList([...target.failures, ...source.failures]),
    merged: [...target.merged, from.id].slice(-MAX_MERGED),
  });
  const facts = [
    `merged ${from.id}, ${quote(oneLine(from.title))}`,
    noteReplaced("skill", into.skill, skill),
    noteReplaced("lesson", into.lesson?.text, lesson?.text),
    `now ${plural(hits, "hit")}.`,
  ];
  text = appendHistory(text, facts.filter(Boolean).join("; "));
  const history = extractBody(source.text).trim().replace(/^(?=.)/gm, "  ");
  return history ? text + matchLineEnds(`${history}\n`, text) : text;
}
