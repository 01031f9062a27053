// Our entries in a harness's JSON settings.
import { getNodePath, getNodeValue, type Node } from "jsonc-parser";
import {
  append,
  lineAt,
  member,
  parseJsonc,
  replace,
  without,
} from "./jsonc.ts";
import { entriesIn } from "./setups.ts";

/** What an event's list should hold of ours. */
export type Items = Record<string, object>;

type IsOurs = (command: string) => boolean;

interface Found {
  event: string;
  command: string;
  /** The entry, or its group when the group holds nothing else. */
  node: Node;
  /** It shares its group with entries that are not ours. */
  isShared: boolean;
}

/** Our entries, flat or in groups. Throws when the text does not parse. */
function findEntries(text: string, isOurs: IsOurs): Found[] {
  const root = parseJsonc(text);
  return entriesIn(getNodeValue(root)).filter(({ command }) => isOurs(command))
    .map(({ event, command, position: [groupAt, at] }) => {
      const item = member(member(root, "hooks"), event)!.children![groupAt];
      const entries = member(item, "hooks")?.children ?? [item];
      const isShared = entries.length > 1;
      return { event, command, node: isShared ? entries[at] : item, isShared };
    });
}

/**
 * Makes `wanted` our only entries. One that is there is changed where it
 * stands, because Codex ties the approval of each entry to its position.
 */
export function withEntries(
  text: string,
  wanted: Items,
  isOurs: IsOurs,
  kept: string[] = [],
): string {
  for (let stale; (stale = findStale(text, wanted, isOurs));) {
    text = without(text, withEmptiedParents(text, stale, kept));
  }
  for (const [event, item] of Object.entries(wanted)) {
    const node = findEntries(text, isOurs).find((e) => e.event === event)?.node;
    if (!node) text = withItem(text, event, item);
    else if (JSON.stringify(getNodeValue(node)) !== JSON.stringify(item)) {
      text = replace(text, node, item);
    }
  }
  return text;
}

export const KEEPS = / # keeps ([\w. ]+)\n?$/;

/**
 * What was empty before our entries went in, and so must outlive them: `file`,
 * `hooks` or `hooks.EVENT`. Our commands carry it as a comment.
 */
export function keptIn(text: string, isOurs: IsOurs): string[] {
  const [ours] = findEntries(text, isOurs);
  if (ours) return KEEPS.exec(ours.command)?.[1].split(" ") ?? [];
  const root = parseJsonc(text);
  const hooks = member(root, "hooks");
  const lists = hooks?.type === "object"
    ? hooks.children!.map(({ children }) => children![1])
    : [];
  const isBlank = root.children?.every(({ children }) =>
    /^\$?version$/.test(children?.[0].value)
  );
  const empty = [hooks, ...lists].filter((node) => node?.children?.length === 0)
    .map((node) => getNodePath(node!).join("."));
  return isBlank ? ["file"] : empty.filter((path) => /^[\w.]+$/.test(path));
}

export function withKept(command: string, kept: string[]): string {
  return kept.length > 0 ? `${command} # keeps ${kept.join(" ")}` : command;
}

function findStale(
  text: string,
  wanted: Items,
  isOurs: IsOurs,
): Node | undefined {
  return findEntries(text, isOurs).find(({ event, isShared }, at, all) =>
    !Object.hasOwn(wanted, event) || isShared ||
    all.findIndex((other) => other.event === event) < at
  )?.node;
}

/** The node or, where it is all that they hold, its list or `hooks` itself. */
function withEmptiedParents(text: string, node: Node, kept: string[]): Node {
  const own = node.parent!.type === "property" ? node.parent! : node;
  const parent = own.parent!;
  const around = text.slice(parent.offset + 1, own.offset) +
    text.slice(own.offset + own.length, parent.offset + parent.length - 1);
  return parent.parent && around.trim() === "" &&
      !kept.includes(getNodePath(parent).join("."))
    ? withEmptiedParents(text, parent, kept)
    : node;
}

function withItem(text: string, event: string, item: object): string {
  const root = expect(text, parseJsonc(text), "object", "the settings")!;
  const hooks = expect(text, member(root, "hooks"), "object", '"hooks"');
  const list = expect(text, member(hooks, event), "array", `"${event}"`);
  if (list) return append(text, list, item);
  return hooks
    ? append(text, hooks, [item], event)
    : append(text, root, { [event]: [item] }, "hooks");
}

function expect(
  text: string,
  node: Node | undefined,
  type: "object" | "array",
  what: string,
): Node | undefined {
  if (!node || node.type === type) return node;
  throw new Error(
    `line ${lineAt(text, node.offset)}: ${what} must be an ${type}`,
  );
}
