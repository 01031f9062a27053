import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { render, scan } from "../../mod.ts";
import { readFrontMatter } from "../../src/skills/front_matter/entries.ts";
import {
  readSimpleCollection,
  readSimpleValue,
} from "../../src/skills/front_matter/simple_yaml.ts";
import { describeSkill, describeUsualForm } from "../../src/skills/skill.ts";
import { parseYaml } from "../../src/skills/front_matter/yaml.ts";
import { put, rules, SEEDED, tree } from "../support.ts";

const dir = tree();

function readAs(content) {
  put(dir, { "folder/SKILL.md": content });
  const found = scan(dir);
  return { ...found, ...found.skills[0] };
}

const fenced = (block) => `---\n${block}\n---\nBody\n`;
const described = (value) => fenced(`name: deploy\ndescription: ${value}`);
const CLEAN = described("Ship builds");
const INVALID = ["front-matter-invalid"];

// Each case has a title and a file, then the description, rules and name to expect.
const CASES = [
  ["a folded block", described(">-\n  Ship\n\n  builds")],
  ["a literal block", described("|\n  Ship\n  # builds"), "Ship # builds"],
  ["a plain value over lines", described("Ship\n  builds")],
  ["a value on the next line", described("\n  Ship builds")],
  ["quotes over lines", described('"Ship\n  builds"')],
  ["escapes", described('"A \\"b\\"\\n\\u00e9"'), 'A "b" é'],
  ["single quotes", described("'It''s: fine'"), "It's: fine"],
  ["a colon", described("Use when: tagging"), "Use when: tagging", INVALID],
  ["an at sign", described("@team asks"), "@team asks", INVALID],
  ["a backtick", described("`make` it"), "`make` it", INVALID],
  ["a quoted start", described('"Dry run" mode'), '"Dry run" mode', INVALID],
  ["two quoted parts", described('"A" or "B"'), '"A" or "B"', INVALID],
  ["a bad escape", described('"In C:\\dir"'), "In C:\\dir", INVALID],
  ["a tag in brackets", described("[old] Ship"), "[old] Ship", INVALID],
  ["a wrap with no indent", described("Ship\nbuilds"), "Ship builds", INVALID],
  ["a wrapped URL", described("See\nhttps://a.b"), "See https://a.b", INVALID],
  ["a mistake in another field", described("Ship builds\nhint: [file] [mode]")],
  ["a comment that cuts", described("Post to #releases"), "Post to", [
    "text-cut-by-comment",
  ]],
  ["a comment on its own line", described("Ship builds\n  # a note")],
  [
    "a comment after the name",
    fenced("name: deploy # id\ndescription: Ship builds"),
  ],
  ["C#", described("For C# code"), "For C# code"],
  ["a quoted #", described('"Post to #releases"'), "Post to #releases"],
  ["a BOM", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["spaces at line ends", CLEAN.replaceAll("\n", " \t\n")],
  ["no final newline", CLEAN.replace("\nBody\n", "")],
  ["blank lines above", `\n \n${CLEAN}`],
  ["an indented block", fenced("  name: deploy\n  description: Ship builds")],
  ["a flow mapping", fenced("{name: deploy, description: Ship builds}")],
  ["quoted keys", fenced("\"name\": deploy\n'description': Ship builds")],
  ["an alias", fenced("x: &d Ship builds\nname: deploy\ndescription: *d")],
  ["capital keys", fenced("Name: deploy\nDESCRIPTION: Ship builds")],
  ["no space", fenced("name:deploy\ndescription:Ship builds")],
  ["a key twice", described("Old\ndescription: Ship builds")],
  ["a nested name", described("Ship builds\nmetadata:\n  name: other")],
  ["a lost colon", fenced("name: deploy\ndescription Ship builds"), "", [
    "description-missing",
  ]],
  ["true", described("true"), "true"],
  ["007", fenced("name: 007\ndescription: 1.10"), "1.10", [], "007"],
  ["a date", fenced("name: 2026-01-01\ndescription: x"), "x", [], "2026-01-01"],
  ["dashes", described("Ship --- builds"), "Ship --- builds"],
  ["a real U+FFFD", described("Bad \ufffd"), "Bad \ufffd"],
  ["a list", described("[a, b]"), "[a, b]", ["wrong-type"]],
  ["no name", fenced("description: Ship builds"), "Ship builds", [], "folder"],
  ["no description", fenced("name: deploy"), "", ["description-missing"]],
  ["an empty block", "---\n---\nBody", "", ["description-missing"], "folder"],
  ["no front matter", "# Deploy\n", "", ["front-matter-missing"], "folder"],
  ["an empty file", "", "", ["front-matter-missing"], "folder"],
  ["a list as a whole", fenced("- a\n- b"), "", ["wrong-type"], "folder"],
  ["no closing fence", "---\nname: deploy\n\n# Body\n", "", [
    "front-matter-unclosed",
  ], "folder"],
  [
    "a rule in the body taken for the fence",
    "---\nname: deploy\ndescription: Ship builds\n\n# Title\n\nBody\n\n---\n",
  ],
  [
    "UTF-16",
    Buffer.from(`\ufeff${CLEAN}`, "utf16le"),
    "",
    ["not-utf8"],
    "folder",
  ],
  [
    "UTF-16 with no BOM",
    Buffer.from(CLEAN, "utf16le"),
    "",
    ["not-utf8"],
    "folder",
  ],
  ["Windows-1251", Buffer.from(described("\xd1\xe1\xee\xf0"), "latin1"), "", [
    "not-utf8",
  ], "folder"],
  ["a long description", described("я".repeat(8000)), "я".repeat(8000)],
  ["a block over 16 KiB", described("я".repeat(8200)), "", [
    "front-matter-too-large",
  ], "folder"],
  ["an unclosed run of lines", `---${"\n".repeat(800)}x`, "", [
    "front-matter-unclosed",
  ], "folder"],
  [
    "501 lines in quotes",
    described(`"a${"\na".repeat(500)}"`),
    Array(501).fill("a").join(" "),
    INVALID,
  ],
  ["a run of spaces", described(`"Ship${" ".repeat(16000)}builds"`)],
];

for (const [title, content, ...expected] of CASES) {
  test(`front matter with ${title} is read as it was meant`, () => {
    const [description = "Ship builds", expectedRules = [], name = "deploy"] =
      expected;
    const found = readAs(content);
    assert.deepEqual(
      [found.name, found.description, rules(found)],
      [name, description, expectedRules],
    );
  });
}

test("a diagnostic has the exact line and shows the text lost to a comment", () => {
  const [cut] = readAs(`\r\n${described("Post to #releases")}`).diagnostics;
  assert.equal(cut.line, 4);
  assert.match(cut.message, /"#releases"/);
});

test("front matter reads the same wherever the first read ends", () => {
  for (let size = 4040; size < 4100; size++) {
    const text = "я".repeat(size / 2) + "x".repeat(size % 2);
    for (const end of ["\n", "\r\n"]) {
      const file = described(`${text}\n----`).replaceAll("\n", end);
      assert.equal(readAs(file).description, `${text} ----`);
    }
  }
});

// deno-lint-ignore no-control-regex
const fold = (text) => text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ").trim();
const PIECES = [
  ..." \n\t:#-'\"\\|>[]{},&*!%@`?aя字😀\u00a0",
  ...["---", "...", ": ", " #", "true", "null", "007", "1e3", "name: "],
];
const tricky = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 })
  .map((pieces) => pieces.join(""));
const text = fc.oneof(tricky, fc.string({ unit: "grapheme", size: "medium" }))
  .filter((text) => fold(text) !== "");

test("any name and description written as YAML come back, on one line", () => {
  const style = fc.record({
    defaultStringType: fc.constantFrom(
      ..."PLAIN QUOTE_DOUBLE QUOTE_SINGLE BLOCK_FOLDED BLOCK_LITERAL".split(
        " ",
      ),
    ),
    defaultKeyType: fc.constant("PLAIN"),
    lineWidth: fc.constantFrom(0, 20, 80),
  });
  fc.assert(
    fc.property(text, text, style, (name, description, options) => {
      const block = stringify({ name, description }, options);
      fc.pre(block.isWellFormed() && parse(block).name === name);
      fc.pre(parse(block).description === description);
      const found = readAs(`---\n${block}---\n`);
      assert.deepEqual(
        [found.name, found.description],
        [fold(name), fold(description)],
      );
      assert.equal(render(found).split(/[\n\r\u2028\u2029]/).length, 3);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test("any bytes at all are listed as one skill, with no exception", () => {
  const bytes = fc.oneof(
    fc.uint8Array({ size: "medium" }),
    fc.tuple(tricky, tricky, tricky).map(([a, b, c]) =>
      `---\n${a}\nname:${b}\ndescription: ${c}\n---`
    ),
    fc.uint8Array().map((noise) =>
      Buffer.concat([Buffer.from("---\nname: "), noise, Buffer.from("\n---")])
    ),
  );
  fc.assert(
    fc.property(bytes, (content) => {
      const found = readAs(content);
      assert.equal(found.skills.length, 1);
      assert.equal(render(found).split("\n").length, 3);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

const word = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.constantFrom(
      "ship",
      "я",
      "1c-a",
      " ",
      "\n\n  ",
      "''",
      '\\"',
    ),
  },
  fc.constantFrom(
    ...PIECES,
    "0x1f",
    "1e-3",
    "2026-01-01",
    "1:30",
    ".inf",
    "NULL",
    "False",
    "\x85",
  ),
);
const line = fc.array(word, { minLength: 1, maxLength: 4 }).map((all) =>
  all.join("")
);
const yamlSource = fc.tuple(
  fc.constantFrom("", "'", '"', ">\n  ", ">-\n  ", "|\n  ", "|-\n  ", "\n  "),
  fc.array(line, { minLength: 1, maxLength: 3 }),
).map(([mark, lines]) =>
  mark + lines.join("\n  ") + (/['"]/.test(mark) ? mark : "")
);

test("what is read without the YAML parser is what the parser reads", () => {
  let direct = 0;
  fc.assert(
    fc.property(yamlSource, (source) => {
      const front = readFrontMatter(
        `---\nkey: ${source}\n---`.replace(": \n", ":\n"),
      );
      const [entry] = front.entries;
      const value = entry && readSimpleValue(entry);
      if (value === undefined) return;
      direct++;
      assert.deepEqual(parseYaml(entry.lines.join("\n")), {
        value: { key: value },
      });
    }),
    { ...SEEDED, numRuns: 20_000 },
  );
  assert.ok(direct > 2000, `only ${direct} were read directly`);
});

test("a list or a mapping that is read without the YAML parser is what the parser reads", () => {
  const value = fc.oneof(
    line,
    fc.constantFrom("ship", "true", "1.0.2", "1.0", "<File> x", "<<", "'a'"),
  );
  const item = fc.tuple(
    fc.constantFrom("  ", "  ", "  ", " "),
    fc.constantFrom("-", "-", "a:", "b-c:", "null:"),
    value,
  )
    .map(([indent, mark, value]) => `${indent}${mark} ${value}`);
  let direct = 0;
  fc.assert(
    fc.property(fc.array(item, { minLength: 1, maxLength: 3 }), (items) => {
      const [entry] =
        readFrontMatter(`---\nkey:\n${items.join("\n")}\n---`).entries;
      const value = entry && readSimpleCollection(entry);
      if (value === undefined) return;
      direct++;
      assert.deepEqual(parseYaml(entry.lines.join("\n")), {
        value: { key: value },
      });
    }),
    { ...SEEDED, numRuns: 10_000 },
  );
  assert.ok(direct > 1000, `only ${direct} were read directly`);
});

test("the fast path for usual front matter gives what the general reader gives", () => {
  const mostly = (usual, ...rare) =>
    fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, ...rare);
  const otherLine = fc.oneof(
    fc.constantFrom(
      "license: MIT",
      "metadata:",
      "  pinned: true",
      "name: second",
      "Description: second",
      "disable-model-invocation: true",
      "disable-model-invocation: false",
      "x-disable-model-invocation: true",
      "  disable-model-invocation: true",
      "https://example.com",
      "  runs on",
      "---",
    ),
    line,
  );
  const head = fc.tuple(
    mostly("ship", word, fc.constantFrom("'ship'", '"007"', "'ship\"")),
    yamlSource,
    fc.array(otherLine, { maxLength: 2 }),
  ).map(([name, value, others]) =>
    fenced([`name: ${name}`, `description: ${value}`, ...others].join("\n"))
  );
  let direct = 0;
  fc.assert(
    fc.property(head, (head) => {
      const usual = describeUsualForm(head);
      if (!usual) return;
      direct++;
      assert.deepEqual(usual, describeSkill(readFrontMatter(head)));
    }),
    { ...SEEDED, numRuns: 20_000 },
  );
  assert.ok(direct > 1000, `only ${direct} were read directly`);
});
