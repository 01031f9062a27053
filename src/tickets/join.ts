// Joins tickets about one thing, in memory.
import { bodyOf } from "../skills/contents.ts";
import { localDate } from "../text/date.ts";
import { quote } from "../text/escape.ts";
import { groupBy } from "../text/group_by.ts";
import { sameLineEnds } from "../text/lines.ts";
import { oneLine } from "../text/one_line.ts";
import { plural } from "../text/plural.ts";
import { withHistory, withKeys } from "./edit.ts";
import { replaced } from "./history.ts";
import { latestEntries, latestWordings } from "./lists.ts";
import { lessonKeys, parseTicket, type TicketFile } from "./ticket.ts";
import { newWording, titleKey, titlesOf } from "./titles.ts";

/** So many are joined at a time. It keeps the time linear, and `merged` has room for them. */
const MAX_JOINED = 20;

/**
 * An agent with no skillcat may write a ticket that exists. The open ones of a
 * title count as `ticket add` would have counted them: for the done one, if there
 * is one, or else for the oldest. That one carries the others' new texts.
 */
export function joinSameTitles(files: TicketFile[]): TicketFile[] {
  const joined = new Map<TicketFile, TicketFile>();
  const live = files.filter(({ ticket }) =>
    ticket.status === "open" || ticket.status === "done"
  );
  for (const same of groupBy(live, ({ ticket }) => titleKey(ticket.title))) {
    const first = same.find(({ ticket }) => ticket.status === "done") ??
      same[0];
    const repeats = same
      .filter((file) => file !== first && file.ticket.status === "open")
      .slice(0, MAX_JOINED);
    if (repeats.length === 0) continue;
    try {
      const target = repeats.reduce(takeOver, first);
      const absorbed = repeats.map((file) => pointingTo(first, file));
      joined.set(first, { ...target, absorbed });
      repeats.forEach((file, at) => joined.set(file, absorbed[at]));
    } catch {
      // Together their keys are over the limit, so they stay apart, as likely duplicates.
    }
  }
  return files.map((file) => joined.get(file) ?? file);
}

function takeOver(target: TicketFile, repeat: TicketFile): TicketFile {
  const { id } = repeat.ticket;
  if (target.merged.includes(id)) return target;
  const { path, status, lesson: old } = target.ticket;
  // Another branch may have written it before the lesson was added.
  const written = Date.parse(`${id.slice(0, 10)}T23:59:59`);
  const isEarlier = written < (target.learned ?? 0);
  const reopens = status === "done" && !isEarlier;
  const takesLesson = reopens || status === "open";
  const text = withKeys(mergedText(repeat, target, takesLesson), {
    ...reopens &&
      { status: "open", reopened: localDate(), unhelpful: old?.text },
  });
  return parseTicket(path, text);
}

/** What is left of `source` once `target` has taken it over. */
export function pointingTo(target: TicketFile, source: TicketFile): TicketFile {
  const { id } = target.ticket;
  const text = withKeys(source.text, { status: "merged", into: id });
  const { path } = source.ticket;
  return parseTicket(path, withHistory(text, `merged into ${id}.`));
}

/** The text of `target`, with the hits and the history of `source`, whose skill and lesson hold if it `isNewer`. */
export function mergedText(
  source: TicketFile,
  target: TicketFile,
  isNewer = false,
): string {
  const [from, into] = [source.ticket, target.ticket];
  const shared =
    source.conversations.filter((id) => target.conversations.includes(id))
      .length;
  const hits = Math.max(into.hits, from.hits, into.hits + from.hits - shared);
  const wordings = [
    ...into.wordings ?? [],
    ...titlesOf(from).flatMap((title) => newWording(into, title) ?? []),
  ];
  const reopens = from.ripe && into.status === "done" && from.lesson &&
    from.lesson.text !== into.lesson?.text;
  const prevails = reopens || isNewer;
  const takesSkill = !into.skill ||
    (!source.isSkillGuessed && (prevails || target.isSkillGuessed));
  const skill = takesSkill ? from.skill : undefined;
  const lesson = prevails || !into.lesson ? from.lesson : undefined;
  const text = withKeys(target.text, {
    hits,
    ...reopens && { status: "open" },
    ...skill && { skill },
    ...lesson && lessonKeys(lesson),
    ...!into.command && from.command && { command: from.command },
    wordings: latestEntries(latestWordings(wordings)),
    conversations: latestEntries([
      ...target.conversations,
      ...source.conversations,
    ]),
    failures: latestEntries([...target.failures, ...source.failures]),
    merged: [...target.merged, from.id].slice(-MAX_JOINED),
  });
  const facts = [
    `merged ${from.id}, ${quote(oneLine(from.title))}`,
    replaced("skill", into.skill, skill),
    replaced("lesson", into.lesson?.text, lesson?.text),
    `now ${plural(hits, "hit")}.`,
  ];
  const entry = withHistory(text, facts.filter(Boolean).join("; "));
  const history = bodyOf(source.text).trim().replace(/^(?=.)/gm, "  ");
  return history ? entry + sameLineEnds(`${history}\n`, text) : entry;
}
