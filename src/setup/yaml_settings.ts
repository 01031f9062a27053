// Adds our entry to YAML settings, or removes it, and keeps their comments.
import {
  type Document,
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  Scalar,
  visit,
} from "yaml";
import { LINE_END, sameLineEnds } from "../text/lines.ts";

/** Makes `command` our only entry for an event. Without a command, it removes our entries. */
export function withYamlEntry(
  text: string,
  event: string,
  command: string | undefined,
  isOurs: (command: string) => boolean,
): string {
  const source = text.split(LINE_END).join("\n");
  // With this schema each value is text, and so is written back as it was.
  const document = parseDocument(source, { schema: "failsafe" });
  if (document.errors.length > 0) throw document.errors[0];
  const comments = collectYamlComments(document);
  const hooks = getOrCreateNode(document, ["hooks"], {});
  const list = isMap(hooks) && getOrCreateNode(document, ["hooks", event], []);
  if (!isMap(hooks) || !isSeq(list)) {
    throw new Error(`"hooks.${event}" must be a list, and not an alias of one`);
  }
  const readCommand = (item: unknown) =>
    isMap(item) ? `${item.get("command")}` : "";
  const ours = list.items.map(readCommand).filter(isOurs);
  if (ours.join() === (command ?? "")) return text;

  list.items = list.items.filter((item) => !isOurs(readCommand(item)));
  if (command) {
    const quoted = Object.assign(new Scalar(command), { type: "QUOTE_DOUBLE" });
    list.add(document.createNode({ command: quoted, timeout: "10" }));
  }
  if (list.items.length === 0) hooks.delete(event);
  if (hooks.items.length === 0) document.delete("hooks");
  // The comments of what was removed go to the end.
  const kept = collectYamlComments(document);
  const lost = comments.filter((comment) => !kept.includes(comment));
  document.comment = lost.concat(document.comment ?? []).join("\n");
  const result = document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
  });
  // The library writes an empty document as `{}`.
  return sameLineEnds(result.replace(/\n?^\{\}\n/m, ""), text);
}

/** Returns the node at a path. If it is missing or null, `empty` is put there first. */
function getOrCreateNode(
  document: Document,
  path: string[],
  empty: object,
): unknown {
  const node = document.getIn(path, true) ?? new Scalar("");
  if (!isScalar(node) || !/^(?:|~|null)$/i.test(`${node.value}`)) return node;
  const created = document.createNode(empty);
  created.commentBefore = node.commentBefore ?? node.comment;
  document.setIn(path, created);
  return created;
}

function collectYamlComments(document: Document): string[] {
  const comments: (string | null | undefined)[] = [];
  visit(document, {
    Node: (_, node) => void comments.push(node.commentBefore, node.comment),
  });
  return comments.filter((comment) => typeof comment === "string");
}
