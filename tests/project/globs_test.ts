import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { lint, render, scan } from "../../mod.ts";
import { CODEX } from "../../src/harnesses/codex.ts";
import { openHarnessFiles } from "../../src/project/harness_files.ts";
import { globMatcher } from "../../src/text/glob.ts";
import {
  cli,
  injected,
  listedIn,
  names,
  rules,
  run,
  SEEDED,
  skillsAt,
  tree,
} from "../support.ts";

const project = (settings, files = skillsAt(".agents/skills/one")) =>
  tree({ "skillcat.json": JSON.stringify(settings), ...files });

const hook = (cwd, harness = "claude-code") =>
  run(`hooks/${harness}.ts`, [], {
    cwd,
    input: JSON.stringify({ hook_event_name: "UserPromptSubmit", cwd }),
  });

/** Whether a name is among those that the globs include. */
const isIncluded = (include, name) =>
  render({
    skills: [{ name, description: "", path: "/s/x/SKILL.md", dir: "/s" }],
    diagnostics: [],
  }, { include }) !== "";

const GLOB_FORMS = [
  { glob: "a*", matches: ["a", "abc"], misses: ["ba", "a/b"] },
  { glob: "a?c", matches: ["abc", "a😀c"], misses: ["ac", "a/c"] },
  { glob: "{a,b{c,d}}-*", matches: ["a-1", "bd-"], misses: ["b-1"] },
  {
    glob: "[a-c][!a][^b]",
    matches: ["abc", "cca"],
    misses: ["dbc", "aac", "abb"],
  },
  { glob: "[[:digit:]_-]x", matches: ["1x", "_x", "-x"], misses: ["ax"] },
  { glob: "**/a/**", matches: ["a/b", "x/y/a/b/c"], misses: ["a", "xa/b"] },
  { glob: "@(a|b)?(-x)", matches: ["a", "b-x"], misses: ["ab", "a-x-x"] },
  {
    glob: "x-!(old|tmp)",
    matches: ["x-new", "x-"],
    misses: ["x-old", "x-older", "y-new"],
  },
  { glob: "a\\*", matches: ["a*"], misses: ["ab"] },
  { glob: "a(b)", matches: ["a(b)"], misses: ["ab"] },
  { glob: "a[b", matches: ["a[b"], misses: ["ab"] },
  { glob: "a{b,c", matches: ["a{b,c"], misses: ["ab"] },
];

for (const { glob, matches, misses } of GLOB_FORMS) {
  test(`the glob ${glob} matches ${matches[0]}, and not ${misses[0]}`, () => {
    for (const name of matches) assert(isIncluded([glob], name), name);
    for (const name of misses) assert(!isIncluded([glob], name), name);
  });
}

test("the matcher agrees with a regular expression on small inputs", () => {
  const PIECES = {
    "a": "a",
    "b": "b",
    "?": "[^/]",
    "*a": "[^/]*a",
    "b*b": "b[^/]*b",
    "[ab]": "[ab]",
    "[!a]": "[^a/]",
    "{a,b{c,}}": "(?:a|bc?)",
    "@(c|ab)": "(?:c|ab)",
  };
  const segment = fc.oneof(
    fc.constantFrom(["**/", "(?:[^/]+/)*"], ["*/", "[^/]*/"]),
    fc.array(fc.constantFrom(...Object.keys(PIECES)), {
      minLength: 1,
      maxLength: 2,
    })
      .map((
        keys,
      ) => [
        `${keys.join("")}/`,
        `${keys.map((key) => PIECES[key]).join("")}/`,
      ]),
  );
  const glob = fc.array(segment, { minLength: 1, maxLength: 3 })
    .filter((all) => all.at(-1)[0] !== "**/");
  const path = fc.array(fc.stringMatching(/^[abc]{1,3}$/), {
    minLength: 1,
    maxLength: 4,
  });
  let matched = 0;
  fc.assert(
    fc.property(
      fc.array(glob, { maxLength: 3 }),
      path,
      fc.boolean(),
      (globs, path, orInside) => {
        const joined = (at) =>
          globs.map((all) => all.map((one) => one[at]).join(""));
        const expected = joined(1).some((source) =>
          new RegExp(`^${source}${orInside ? "" : "$"}`).test(
            `${path.join("/")}/`,
          )
        );
        matched += expected;
        assert.equal(
          globMatcher(joined(0), { orInside })(path.join("/")),
          expected,
        );
      },
    ),
    { ...SEEDED, numRuns: 2000 },
  );
  assert(matched > 200);
});

test("a glob that would make a regular expression backtrack is matched in time", () => {
  const glob = `${"*a".repeat(40)}b`;
  assert(!isIncluded([glob], "a".repeat(16_000)));
  assert(isIncluded([glob], `${"a".repeat(16_000)}b`));
});

test("a glob that is malformed or can explode is a wrong setting", () => {
  const many = (length, text) => Array.from({ length }, (_, at) => text(at));
  for (
    const [key, value, cause] of [
      ["exclude", ["*(*(*(?)))!"], /\*\(…\) repeats/],
      ["include", ["+(a|aa)b"], /\+\(…\) repeats/],
      ["exclude", ["[z-a]"], /"z-a" runs backwards/],
      ["ignore", ["a/[z-a]"], /runs backwards/],
      ["exclude", ["{a,b}".repeat(30)], /1,000 alternatives/],
      ["exclude", ["{".repeat(4000) + "}".repeat(4000)], /1,000 alternatives/],
      ["exclude", many(3000, (at) => `*${at}`), /8,192 characters/],
      ["exclude", many(65, (at) => `[${at}]`), /64 different classes/],
      ["dirs", ["d/*/../*/../*/x"], /"\.\." cannot follow/],
      ["dirs", ["d/*/{..,a}/x"], /"\.\." cannot follow/],
      ["header", "{dir}".repeat(11), /at most 10 times/],
      ["findWith", "x".repeat(10_001), /at most 10,000/],
    ]
  ) {
    const cwd = project({ [key]: value });
    const refusal = (start) => (error) =>
      error instanceof RangeError && cause.test(error.message) &&
      error.message.startsWith(`${start}"${key}"`);
    assert.throws(
      () => scan(undefined, { cwd }),
      refusal(`${join(cwd, "skillcat.json")}: `),
    );
    if (["dirs", "header", "findWith"].includes(key)) continue;
    assert.throws(() => scan(cwd, { [key]: value }), refusal(""));
  }
  const cwd = project({ exclude: ["[z-a]"] });
  assert.equal(cli(["render"], { cwd }).code, 2);
  assert.equal(
    cli(["render", "--no-settings", "--exclude=[z-a]"], { cwd }).code,
    2,
  );
  const answer = hook(cwd);
  assert.deepEqual(listedIn(injected(answer)), ["one"]);
  assert.match(answer.stderr, /backwards\. Going on without that key/);
});

test("dirs copes with brackets in real names, braces over folders, and links that loop", () => {
  const files = {
    ...skillsAt("[my-app]/skills/a", "c++(old)/x/skills/b", "p/q/skills/c"),
    ...Object.fromEntries(
      [..."abcdefgh"].map((name) => [`loop/${name}`, { link: "." }]),
    ),
    ...skillsAt("loop/skills/d"),
  };
  for (
    const [glob, expected] of [
      ["[my-app]/skills", ["a"]],
      ["c++(old)/*/skills", ["b"]],
      ["{p/q,loop}/skills", ["d", "c"]],
      [`${"**/".repeat(30)}skills`, ["a", "b", "d", "c"]],
      [`loop/${"*/".repeat(30)}skills`, ["d"]],
    ]
  ) {
    const found = scan(undefined, { cwd: project({ dirs: [glob] }, files) });
    assert.deepEqual(names(found), expected, glob);
  }
});

test("only a glob of ignore that starts with **/ applies outside the project", () => {
  const outside = tree(skillsAt("kept", "draft-one"));
  const found = (glob) => names(scan(outside, { cwd: tree(), ignore: [glob] }));
  assert.deepEqual(found("**/draft-*"), ["kept"]);
  assert.deepEqual(found("*/**/draft-*"), ["draft-one", "kept"]);
});

test("a glob in dirs searches at most 5,000 folders outside the project", () => {
  const outside = tree(
    Object.fromEntries(Array.from({ length: 5001 }, (_, at) => [`${at}/`, ""])),
  );
  const cwd = project({ dirs: ["out/**/skills"] }, { out: { link: outside } });
  assert.throws(
    () => scan(undefined, { cwd }),
    /"out\/\*\*\/skills".*limit of 5,000 folders/,
  );
});

test("a link in the project leads a search through at most 5,000 folders outside it", () => {
  const outside = tree(
    Object.fromEntries(Array.from({ length: 5001 }, (_, at) => [`${at}/`, ""])),
  );
  const link = { ".agents/skills/out": { link: outside } };
  const cwd = project({ recursive: true }, link);
  assert.deepEqual(rules(scan(undefined, { cwd })), ["folder-limit"]);
  assert.deepEqual(rules(scan(".agents/skills", { cwd, recursive: true })), []);
});

test("lint's search for misplaced skills stops at that limit too", () => {
  const outside = tree({
    ...Object.fromEntries(
      Array.from({ length: 5001 }, (_, at) => [`${at}/`, ""]),
    ),
    ...skillsAt("last/deep"),
  });
  const cwd = project({}, { ".agents/skills/out": { link: outside } });
  const findsDeep = (dir) =>
    lint(dir, { cwd }).diagnostics.some(({ path }) => path.includes("/deep/"));
  assert.equal(findsDeep(undefined), false);
  assert.equal(findsDeep(".agents/skills"), true);
});

test("a harness's file that would be slow to use is named, and the skills stay", () => {
  const yaml = ".agents/skills/one/agents/openai.yaml";
  for (
    const [harness, path, text, cause] of [
      [
        "opencode",
        "opencode.json",
        '{"permission":{"skill":{"*(*(?))!":"deny"}}}',
        /repeats/,
      ],
      [
        "claude-code",
        ".claude/settings.json",
        " ".repeat(2 ** 20 + 1),
        /1024 KiB/,
      ],
      ["codex", yaml, " ".repeat(17_000), /16 KiB/],
      ["codex", yaml, "# allow_implicit_invocation\n".repeat(501), /500 lines/],
    ]
  ) {
    const cwd = tree({ ...skillsAt(".agents/skills/one"), [path]: text });
    const { stdout, stderr } = cli(["list", "--harness", harness], { cwd });
    assert.match(stdout, /^one /m);
    assert.match(stderr, cause);
  }
});

test("a project's TOML is parsed only up to 1,000 keys", () => {
  const listing = (length) => {
    const keys = Array.from({ length }, (_, at) => `a${at}=1\n`).join("");
    const root = tree({
      ".codex/config.toml": `${keys}[skills]\ninclude_instructions = false\n`,
    });
    const diagnostics = [];
    const files = openHarnessFiles(
      CODEX,
      { folders: [root], outer: [] },
      diagnostics,
    );
    return CODEX.readListing(files)() ?? diagnostics[0].message;
  };
  assert.equal(listing(998), "absent");
  assert.match(listing(999), /limit of 1,000 keys/);
});

test("wildcards do not see the middle of a name of over 256 characters", () => {
  const name = (rest) => `${"a".repeat(128)}m${"z".repeat(rest)}`;
  assert.ok(isIncluded(["*m*"], name(127)));
  assert.ok(!isIncluded(["*m*"], name(128)));
  assert.ok(
    isIncluded(["a*z"], name(128)) && isIncluded([name(128)], name(128)),
  );
});
