// Tells the person, and never the model, that tickets are ripe.
import type { Harness } from "../harnesses/harness.ts";
import { tryStat } from "../host/read.ts";
import { errorMessage } from "../host/runtime.ts";
import { inMainCheckout } from "../project/place.ts";
import type { Project } from "../project/project.ts";
import { chooseTicketsPath } from "../project/writing.ts";
import { localDate } from "../text/format.ts";
import { listTicketPaths, readTickets } from "../tickets/folder.ts";
import { formatRipeNotice } from "../tickets/ripe_notice.ts";
import { canWriteState, createStamp, hasStamp } from "./memory.ts";
import type { HookCall } from "./read_call.ts";
import { warn } from "./warn.ts";

/** These limits keep a cloned project from stalling a prompt. `doctor` reads every ticket. */
const MAX_NOTICE_FILES = 500;
const MAX_NOTICE_BYTES = 512 * 1024;

/** Returns the line to show, at most once a day. It quotes nothing from any ticket. */
export function takeNotice(
  call: HookCall,
  harness: Harness,
  project: Project,
): string | undefined {
  const canShow = harness.notice && !call.isUnattended && !call.agent;
  const moment = harness.events.stop ? "stop" : "prompt";
  if (!canShow || call.moment !== moment) return undefined;
  try {
    return checkForRipeTickets(project);
  } catch (error) {
    warn(`Cannot look for ripe tickets: ${errorMessage(error)}`);
  }
}

function checkForRipeTickets(project: Project): string | undefined {
  const folder = chooseTicketsPath(project);
  if (tryStat(folder)?.kind !== "folder" || !canWriteState()) return undefined;
  // A project's worktrees share one notice.
  const shared = inMainCheckout(folder, project) ?? folder;
  const toldToday = ["told", shared, localDate()];
  if (hasStamp(toldToday)) return undefined;
  // If no ticket is ripe, the files are not read again until one of them changes.
  const files = listLatestTickets(folder);
  const noneRipe = ["none ripe", files];
  if (files.length === 0 || hasStamp(noneRipe)) return undefined;

  const tickets = readTickets(files.map(({ path }) => path)).files;
  const notice = formatRipeNotice(tickets, project.settings.lang);
  const isFirst = createStamp(notice ? toldToday : noneRipe);
  return notice && isFirst ? `skillcat: ${notice}` : undefined;
}

/** Returns the latest files that are within the limits, the oldest first. */
function listLatestTickets(folder: string): { path: string }[] {
  const files = [];
  let bytesLeft = MAX_NOTICE_BYTES;
  for (
    const path of listTicketPaths(folder).slice(-MAX_NOTICE_FILES).reverse()
  ) {
    const { size = Infinity, modified = 0 } = tryStat(path) ?? {};
    if (size > bytesLeft) continue;
    bytesLeft -= size;
    files.unshift({ path, size, modified });
  }
  return files;
}
