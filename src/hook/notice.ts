// Tells the person, and never the model, that tickets are ripe.
import type { Harness } from "../harnesses/harness.ts";
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { inMainCheckout } from "../project/place.ts";
import type { Project } from "../project/project.ts";
import { ticketsIn } from "../project/writing.ts";
import { localDate } from "../text/date.ts";
import { readTickets, ticketPaths } from "../tickets/folder.ts";
import { ripeNotice } from "../tickets/ripe.ts";
import { canSetMarks, hasMark, setMark } from "./memory.ts";
import type { HookCall } from "./read_call.ts";
import { warn } from "./warn.ts";

/** A cloned project must not be able to stall a prompt. `doctor` reads all. */
const MAX_FILES = 500;
const MAX_BYTES = 512 * 1024;

/** The line to show, at most once a day. It has no word of a ticket's. */
export function noticeFor(
  call: HookCall,
  harness: Harness,
  project: Project,
): string | undefined {
  const canShow = harness.notice && !call.isUnattended;
  const moment = harness.events.stop ? "stop" : "prompt";
  if (!canShow || call.moment !== moment || call.agent) return undefined;
  try {
    return claimNotice(project);
  } catch (error) {
    warn(`Cannot look for ripe tickets: ${errorMessage(error)}`);
  }
}

function claimNotice(project: Project): string | undefined {
  const folder = ticketsIn(project);
  if (tryStat(folder)?.kind !== "folder" || !canSetMarks()) return undefined;
  // A project's worktrees share one notice.
  const shared = inMainCheckout(folder, project) ?? folder;
  const today = ["told", shared, localDate()];
  if (hasMark(today)) return undefined;
  // Tickets seldom change, so those with none ripe are read only once.
  const files = latestFiles(folder);
  const asTheyAre = ["none ripe", files];
  if (files.length === 0 || hasMark(asTheyAre)) return undefined;

  const tickets = readTickets(files.map(({ path }) => path)).files;
  const notice = ripeNotice(tickets, project.settings.lang);
  const isFirst = setMark(notice ? today : asTheyAre);
  return notice && isFirst ? `skillcat: ${notice}` : undefined;
}

/** The latest that are within the limits, the oldest first. */
function latestFiles(
  folder: string,
): { path: string; size: number; modified: number }[] {
  let room = MAX_BYTES;
  return ticketPaths(folder).slice(-MAX_FILES).reverse().flatMap((path) => {
    const { size = Infinity, modified = 0 } = tryStat(path) ?? {};
    if (size > room) return [];
    room -= size;
    return { path, size, modified };
  }).reverse();
}
