import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { jsonStyle } from "../../src/project/json_style.ts";
import { layOut } from "../../src/text/json_layout.ts";
import { SEEDED, tree } from "../support.ts";

const styleWith = (files) => {
  const root = tree(files);
  return jsonStyle(root, `${root}/.codex/hooks.json`);
};

test("a formatter's settings are read as people save them", () => {
  for (
    const [name, text] of Object.entries({
      ".prettierrc": "tabWidth:  4 # ours\n# useTabs: true\nprintWidth: 99\n",
      ".prettierrc.toml": "tabWidth = 4\nprintWidth = 99\n",
      ".prettierrc.cjs": "module.exports = {\n  tabWidth: 4, printWidth: 99 }",
      ".oxfmtrc.jsonc": '// Ours\n{ "tabWidth": 4, "printWidth": 99, }',
      "deno.jsonc": '{\n"fmt": { "indentWidth": 4, "lineWidth": 99 } }',
      ".editorconfig":
        "[*]\nindent_size = 4\nmax_line_length=99\n[*.go]\nindent_style = tab\n",
    })
  ) {
    for (const saved of [text, `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
      assert.deepEqual(styleWith({ [name]: saved }), {
        useTabs: false,
        tabWidth: 4,
        printWidth: 99,
        isEnforced: true,
      }, name);
    }
  }
});

test("settings that make no sense give the usual style", () => {
  for (
    const text of [
      "",
      "[",
      "null",
      '{"tabWidth":1e9,"overrides":[{"files":"[z-a]"},1]}',
    ]
  ) assert.equal(styleWith({ ".prettierrc": text }).tabWidth, 2);
});

test("laying out changes no value, and no list that was there", () => {
  const style = fc.record({
    useTabs: fc.boolean(),
    tabWidth: fc.integer({ min: 1, max: 8 }),
    printWidth: fc.integer({ min: 1, max: 120 }),
    isEnforced: fc.boolean(),
  });
  const before = '{\n  "theirs": [\n    1, 2]\n}\n';
  fc.assert(
    fc.property(fc.jsonValue(), style, (value, style) => {
      const ours = JSON.stringify(value, null, 2);
      const after = before.replace("]", () => `],\n  "ours": ${ours}`);
      for (const old of [undefined, before]) {
        const text = layOut(after, old, style);
        assert.deepEqual(JSON.parse(text), JSON.parse(after));
        if (old) assert.ok(text.includes("[\n    1, 2]"));
      }
    }),
    SEEDED,
  );
});
