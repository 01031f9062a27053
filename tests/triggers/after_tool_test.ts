import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { findSkillsDueAfterTool } from "../../src/triggers/matching/after_tool.ts";
import { globMatcher } from "../../src/text/glob.ts";
import { commandsRunBy, filesUsedBy } from "../../src/text/shell_line.ts";
import { SEEDED, shellWord } from "../support.ts";

const isDue = (triggers, done) =>
  findSkillsDueAfterTool([{ name: "a", triggers }], {
    files: [],
    commands: [],
    ...done,
  })
    .length > 0;

test("a command matches where it is run, and not where it is only mentioned", () => {
  const matches = (line) =>
    isDue({ commands: ["git commit"] }, { commands: [line] });
  const run = [
    "git commit",
    "git add . && git commit -m 'a; b'",
    "A=1 B='x y' git commit",
    "sudo -u me env A=1 /usr/bin/git commit",
    "timeout 5 git -C . -c a=b --no-pager commit",
    "bash -lc 'cd x; git commit'",
    "git --unheard-of value --flag -x=1 commit",
    "git -C $(pwd) commit",
    'echo "id: $(cd x && git commit -m "a b")"',
    'echo "`git commit`"',
    "diff <(git commit) a",
    "echo $((1 << 2)) '<<EOF'\ngit commit\nEOF",
    "rtk git commit",
    "echo $'it\\'s'; git commit",
    "docker exec -it web sh -c 'git commit'",
    "if true; then git \\\n commit; fi",
    "make 2>&1 | tail\r\ngit commit",
    "cat > a <<'EOF'\nit's\nEOF\ngit commit",
    `echo "$(cat <<'EOF'\na 5" disk\nEOF\n)" && git commit -m "x"`,
  ];
  const mentioned = [
    "echo git commit",
    "echo 'a && git commit'",
    "git log --grep commit",
    "git --no-pager log --grep commit",
    "git -C . log commit",
    "echo '$(git commit)' \"\\$(git commit)\"",
    "command -v git commit",
    "cat <<'NEVER CLOSED'\ngit commit",
    "git commit-tree x",
    "legit commit",
    "ls # git commit",
    "cat > a <<-EOF\ngit commit\n\tEOF",
    "git",
    "",
  ];
  assert.deepEqual([...run, ...mentioned].filter(matches), run);
});

for (
  const [trigger, firing, others] of [
    ["pytest", [
      "uv run pytest -q",
      "uv --directory api run --extra dev pytest",
      "uvx pytest@8",
      "poetry run python3.12 -X dev -m pytest",
      "conda run -n dev .venv/bin/pytest",
      "mise exec python@3 -- pytest",
      "docker compose -f a.yml exec -T web pytest",
      "timeout -s KILL 60 env -u A B=1 pytest",
    ], [
      "uv add pytest",
      "uv run pip install pytest",
      "python -m pip install pytest",
      "python -m venv pytest",
      "python a.py pytest",
      "echo uv run pytest",
      "which pytest",
    ]],
    ["pnpm lint", [
      "pnpm run lint",
      "pnpm --filter web run lint",
      "pnpm run -r lint",
    ], ["pnpm add lint", "pnpm lint:fix", "npm run lint"]],
    ["pnpm run lint", ["pnpm lint"], ["pnpm run"]],
    ["jest", ["npx -y jest", "yarn jest", "pnpm exec jest", "bunx jest"], [
      "npm install jest",
      "pnpm add -D jest",
    ]],
    ["uv run pytest", ["uv run --frozen pytest"], ["uv run ruff"]],
    ["make ship", ["make STAGE=prod -j 4 ship"], ["make clean ship"]],
    ["cargo test", ["cargo +nightly test"], ["cargo +nightly add test"]],
    ["./scripts/ship.sh", ["bash -x scripts/ship.sh"], ["cat scripts/ship.sh"]],
    ["manage.py migrate", ["python3 manage.py migrate"], ["python manage.py"]],
  ]
) {
  test(`"${trigger}" fires behind runners and options, and not as an argument`, () => {
    const fires = (line) =>
      isDue({ commands: [trigger] }, { commands: [line] });
    assert.deepEqual([...firing, ...others].filter(fires), firing);
  });
}

test("quoted words come back as they were, and are never a command", () => {
  const inDoubleQuotes = (word) => `"${word.replace(/[$`"\\]/g, "\\$&")}"`;
  const word = fc.string({ unit: fc.constantFrom(..."a $`'\"\\();|&<>#{}\n") });
  fc.assert(
    fc.property(fc.array(word), (words) => {
      for (const quote of [shellWord, inDoubleQuotes]) {
        const line = ["echo", ...words.map(quote)].join(" ");
        assert.deepEqual(commandsRunBy(line), [["echo", ...words]]);
      }
    }),
    SEEDED,
  );
});

test("a line of any depth is read to its end", () => {
  for (const piece of ["(", "$(", '"$(', "`", "${", "sudo -a ", "sh -c "]) {
    const line = `git commit; ${piece.repeat(20_000)}`;
    assert.ok(isDue({ commands: ["git commit"] }, { commands: [line] }), piece);
  }
});

test("looking for a glob's plain text first changes no match", () => {
  const join = (...pieces) =>
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 })
      .map((all) => `a${all.join("")}`);
  const globs = join(
    "b",
    "*",
    "?",
    "/b",
    "/**/",
    "{b,c}",
    "[bc]",
    "?(b)",
    "\\b",
  );
  fc.assert(
    fc.property(globs, join("b", "c", "/b"), (glob, file) => {
      fc.pre(!glob.endsWith("/"));
      assert.equal(
        isDue({ files: [glob] }, { files: [file] }),
        globMatcher([glob])(file),
      );
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test("a glob counts from the root, and a malformed one matches nothing", () => {
  for (
    const [files, file, expected] of [
      [["**/*.go"], "a.go", true],
      [["**/*.go"], "../other/a.go", false],
      [["*.go"], "src/a.go", false],
      [["./src/"], "src/deep/a.go", true],
      [["**/*.go", "!vendor/**"], "vendor/a.go", false],
      [["{a", "*.{go,md}"], "a.md", true],
    ]
  ) assert.equal(isDue({ files }, { files: [file] }), expected, `${files}`);
});

test("a line's files are those that it plainly prints or writes", () => {
  for (
    const [line, expected] of [
      ["cat a 'b c' 2>/dev/null | head -n 5", ["read a", "read b c"]],
      ["sed -n '1,9p' a; sed -n -e 1p b", ["read a", "read b"]],
      ["sed -i s/x/y/ a; echo x >>b; wc <c", ["edit a", "edit b", "read c"]],
      [
        "cd src && nl -ba a; (cd x; tail -3 b); cat c",
        ["read src/a", "read src/x/b", "read src/c"],
      ],
      ["awk -F , '{print}' a; perl -pi -e s/x/y/ b", ["read a", "edit b"]],
      ["cp -r a b; mv c d; sudo -u me touch e", ["edit b", "edit d", "edit e"]],
      ['x="$(cd src; cat a)"; cat $HOME/b', ["read src/a", "read ~/b"]],
      ["cat <<EOF > a\ncat b\nEOF", ["edit a"]],
      ["Get-Content src\\a.go", ["read src/a.go"]],
      ['grep x a; ls b; echo cat c; cat "$d"; cd $e; cat f', []],
    ]
  ) {
    const uses = filesUsedBy(line).map(({ kind, folders, path }) =>
      `${kind} ${[...folders, path].join("/")}`
    );
    assert.deepEqual(uses, expected);
  }
});
