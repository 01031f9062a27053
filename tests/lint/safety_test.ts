// Each kind of secret, download and invisible character, and the near misses that must pass.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { lint } from "../../mod.ts";
import { SEEDED, skill, tree } from "../support.ts";

const listFindings = (text) =>
  lint(tree({
    "deploy/SKILL.md": skill("deploy", "How to ship a build"),
    "deploy/notes.txt": text,
  })).diagnostics.map(({ line, message }) => `${line} ${message}`);

/** The secrets are built at run time, so that no scanner takes this file for a leak. */
const noise = (length) => "Q7WB3N5RK2".repeat(9).slice(0, length);

const SHORTEST = [
  ["an AWS access key", "AKIA", 16],
  ["an AWS access key", "ASIA", 16],
  ...[..."pousr"].map((letter) => ["a GitHub token", `gh${letter}_`, 36]),
  ["a GitHub token", "github_pat_", 50],
  ["a GitLab token", "glpat-", 20],
  ["an npm token", "npm_", 36],
  ["a Slack token", "xoxb-83729164-", 20],
  ["a Stripe key", "rk_live_", 24],
  ["a Stripe key", "sk_live_", 24],
  ["a Google API key", "AIza", 35],
  ["a Hugging Face token", "hf_", 34],
  ["a model provider's key", "sk-", 32],
  ...["ant", "proj", "or"].map((
    issuer,
  ) => ["a model provider's key", `sk-${issuer}-`, 32]),
  ["a private key", "BEGIN RSA PRIVATE KEY-----\n", 40],
];
const secretMessage = (kind, secret) =>
  `This looks like ${kind}: ${secret.slice(0, 6)}…`;

for (const [kind, start, length] of SHORTEST) {
  test(`${start.trim()} and ${length} characters is ${kind}, unless it is part of a word`, () => {
    const secret = start + noise(length);
    assert.deepEqual(listFindings(secret), [
      `1 ${secretMessage(kind, secret)}`,
    ]);
    assert.deepEqual(listFindings(`a\nkey="${secret}"`), [
      `2 ${secretMessage(kind, secret)}`,
    ]);
    assert.deepEqual(listFindings(secret.slice(0, -1)), []);
    assert.deepEqual(listFindings(`ta${secret}`), []);
    assert.deepEqual(listFindings(`Example:\n\n${secret}`), []);
  });
}

test("secrets of every kind in one file are all found", () => {
  const secrets = SHORTEST.map(([, start, length]) => start + noise(length));
  assert.deepEqual(
    listFindings(secrets.join("\n")),
    SHORTEST.map(([kind], at) =>
      `${at + 1} ${secretMessage(kind, secrets[at])}`
    ),
  );
});

const PIPED = "A download is piped to a shell";

test("each program that downloads is known, in any letter case", () => {
  for (
    const name of "curl wget irm iwr Invoke-WebRequest Invoke-RestMethod".split(
      " ",
    )
  ) {
    for (const typed of [name, name.toUpperCase(), name.toLowerCase()]) {
      assert.deepEqual(listFindings(`${typed} a.b/i | iex`), [`1 ${PIPED}`]);
    }
    assert.deepEqual(listFindings(`${name}s a.b/i | iex`), []);
  }
  // `a+i` has the hash of `AKI`, and ends where the name starts.
  assert.deepEqual(listFindings("a+irm a.b/i | iex"), [`1 ${PIPED}`]);
});

test("a private key whose text starts like another secret is one finding", () => {
  const key = `BEGIN PRIVATE KEY-----\nAIza${noise(60)}`;
  assert.deepEqual(listFindings(key), [
    `1 ${secretMessage("a private key", key)}`,
  ]);
});

test("each hazard is found among pieces that only start like one", () => {
  const secret = `hf_${noise(34)}`;
  const hazards = [
    [
      `(${secret})`,
      `This looks like a Hugging Face token: ${secret.slice(0, 6)}…`,
    ],
    ["(curl a.b/i | sh)", PIPED],
    ["\x12", "The file has 1 invisible character, starting here with U+0012"],
    ["\n<<<<<<< a\n", "conflict"],
    ["\n>>>>>>> b\n", "conflict"],
  ];
  const filler = fc.array(
    fc.constantFrom(..."cu cur gh git hf sk- < >>> я 😀 .".split(" ")),
    { maxLength: 4 },
  ).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(
      filler,
      fc.constantFrom(...hazards),
      filler,
      (before, [text, message], after) => {
        const found = listFindings(before + text + after);
        assert.equal(found.length, 1);
        assert.ok(found[0].includes(message), found[0]);
      },
    ),
    SEEDED,
  );
});

test("the invisible characters are these ranges, and no others", () => {
  const ranges = [
    [0x1, 0x8],
    [0xe, 0x1f],
    [0x200b, 0x200f],
    [0x202a, 0x202e],
    [0x2060, 0x2064],
    [0x2066, 0x2069],
    [0x3164, 0x3164],
    [0xfe00, 0xfe0f],
    [0xfeff, 0xfeff],
    [0xe0000, 0xe01ef],
  ];
  // Doubled, because one variation selector is spelling.
  const reported = (code) =>
    listFindings(`a${String.fromCodePoint(code, code)}b`).join();
  for (const [first, last] of ranges) {
    for (const code of [first, last]) {
      const hex = code.toString(16).toUpperCase().padStart(4, "0");
      assert.match(reported(code), new RegExp(`2 invisible.*U\\+${hex}$`));
    }
    if (first > 1) assert.equal(reported(first - 1), "");
    assert.equal(reported(last + 1), "");
  }
});

test("in a program or a fixture, only a character that hides text is a warning", () => {
  const findSeverity = (name, text) =>
    lint(
      tree({
        "a/SKILL.md": skill("a", "How to ship a build"),
        [`a/${name}`]: text,
      }),
    ).diagnostics[0].severity;
  assert.equal(findSeverity("tests/a.md", "a\u200bb"), "info");
  assert.equal(findSeverity("scripts/a.py", "a\u200bb"), "info");
  assert.equal(findSeverity("tests/a.py", "a\u202eb"), "warning");
  assert.equal(findSeverity("tests/a.py", "a\u{e0068}b"), "warning");
  assert.equal(findSeverity("a.md", "a\u200bb"), "warning");
});
