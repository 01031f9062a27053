// Has V8 compile a bundle's functions as it loads them. Deno caches only that
// code, and would otherwise compile the rest again on every run.
import ts from "typescript";

/** V8 takes a function in brackets for one that is about to be called. */
export function eager(code: string): string {
  const file = ts.createSourceFile("bundle.js", code, ts.ScriptTarget.Latest);
  let hoisted = "";

  function rewrite(node: ts.Node, parent?: ts.Node): string {
    let [text, done] = ["", node.getStart(file)];
    node.forEachChild((child) => {
      text += code.slice(done, child.getStart(file)) + rewrite(child, node);
      done = child.end;
    });
    text += code.slice(done, node.end);
    if (ts.isFunctionDeclaration(node) && parent === file) {
      hoisted += `var ${node.name!.text}=(${text});`;
      return ";";
    }
    return ts.isFunctionExpression(node) || ts.isArrowFunction(node)
      ? `(${text})`
      : text;
  }

  const rest = rewrite(file);
  return hoisted + rest;
}
