// Finds, in a stream of events, the misuses that the agent then mended.
import { conversationOf, type Occurrence } from "../transcripts/events.ts";
import { invocationsIn, onlyLooks } from "./invocation.ts";
import { mendOf, type Misuse, misuseIn } from "./misuse.ts";

export interface Mended {
  misuse: Misuse;
  /** As {@linkcode mendOf} gives it. */
  mend: string[];
  /** The failed command. */
  event: Occurrence;
  /** What the conversation had opened by then, the latest last. */
  opened: { name?: string; path?: string }[];
}

/** How many commands may pass between a misuse and its mending. */
const PATIENCE = 5;

export function* mendedIn(events: Iterable<Occurrence>): Generator<Mended> {
  const opened = new Map<string, Mended["opened"]>();
  let waiting: { misuse: Misuse; event: Occurrence; age: number }[] = [];
  for (const event of events) {
    const key = conversationOf(event);
    if (event.kind === "skill") {
      opened.set(
        key,
        [...opened.get(key) ?? [], { name: event.name, path: event.path }]
          .slice(-20),
      );
    }
    // After an edit, or a word from the user, the cause may have gone by itself.
    if (event.kind === "edit" || event.kind === "prompt") waiting = [];
    waiting = waiting.filter((one) =>
      one.event.transcript === event.transcript && one.age < PATIENCE
    );
    if (event.kind !== "command" || (!event.failed && waiting.length === 0)) {
      continue;
    }

    const calls = invocationsIn(event.command, event.cwd!);
    for (const one of waiting) one.age++;
    const misuse = misuseIn(calls, event.output);
    if (event.failed) {
      if (misuse) {
        waiting.push({ misuse, event: { ...event, output: "" }, age: 0 });
      }
      continue;
    }
    const isEdit = /(?<![\d&])>(?!&|\s*\/dev\/null)/.test(event.command);
    // A pipe hides the exit code, and an earlier call in the line may be the cure.
    for (const call of misuse?.culprit ? [] : calls) {
      for (const one of waiting) {
        const mend = !(isEdit && calls.length > 1) && mendOf(one.misuse, call);
        if (!mend) continue;
        one.age = PATIENCE;
        yield {
          misuse: one.misuse,
          event: one.event,
          mend,
          opened: opened.get(key) ?? [],
        };
      }
      waiting = onlyLooks(call) && !isEdit
        ? waiting.filter(({ age }) => age < PATIENCE)
        : [];
    }
  }
}
