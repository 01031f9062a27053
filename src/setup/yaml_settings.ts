// Our entry in YAML settings.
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

/** Makes `command` our only entry for an event; with none, removes ours. */
export function withYamlEntry(
  text: string,
  event: string,
  command: string | undefined,
  isOurs: (command: string) => boolean,
): string {
  const lines = text.split(LINE_END);
  // With this schema each value is text, and so is written back as it was.
  const document = parseDocument(lines.join("\n"), { schema: "failsafe" });
  if (document.errors.length > 0) throw document.errors[0];
  const comments = commentsIn(document);
  const hooks = fill(document, ["hooks"], {});
  const list = isMap(hooks) && fill(document, ["hooks", event], []);
  if (!isMap(hooks) || !isSeq(list)) {
    throw new Error(`"hooks.${event}" must be a list, and no alias`);
  }
  const commandOf = (item: unknown) =>
    isMap(item) ? `${item.get("command")}` : "";
  const ours = list.items.map(commandOf).filter(isOurs);
  if (ours.join() === (command ?? "")) return text;

  list.items = list.items.filter((item) => !isOurs(commandOf(item)));
  if (command) {
    const quoted = Object.assign(new Scalar(command), { type: "QUOTE_DOUBLE" });
    list.add(document.createNode({ command: quoted, timeout: "10" }));
  }
  if (list.items.length === 0) hooks.delete(event);
  if (hooks.items.length === 0) document.delete("hooks");
  // The comments of what was removed go to the end.
  const kept = commentsIn(document);
  const lost = comments.filter((comment) => !kept.includes(comment));
  document.comment = lost.concat(document.comment ?? []).join("\n");
  const result = document.toString({
    lineWidth: 0,
    flowCollectionPadding: false,
  });
  return sameLineEnds(result.replace(/\n?^\{\}\n/m, ""), text);
}

/** The node at a path. Where there is none, or null, `empty` takes its place. */
function fill(document: Document, path: string[], empty: object): unknown {
  const node = document.getIn(path, true) ?? new Scalar("");
  if (!isScalar(node) || !/^(?:|~|null)$/i.test(`${node.value}`)) return node;
  const created = document.createNode(empty);
  created.commentBefore = node.commentBefore ?? node.comment;
  document.setIn(path, created);
  return created;
}

function commentsIn(document: Document): string[] {
  const comments: (string | null | undefined)[] = [];
  visit(document, {
    Node: (_, node) => void comments.push(node.commentBefore, node.comment),
  });
  return comments.filter((comment) => typeof comment === "string");
}
