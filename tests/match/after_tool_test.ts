import assert from "node:assert/strict";
import { test } from "node:test";
import { dueAfter } from "../../src/match/after_tool.ts";
import { filesUsedBy } from "../../src/text/shell_line.ts";

const isDue = (triggers, done) =>
  dueAfter([{ name: "a", triggers }], { files: [], commands: [], ...done })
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
    "if true; then git \\\n commit; fi",
    "make 2>&1 | tail\r\ngit commit",
    "cat > a <<'EOF'\nit's\nEOF\ngit commit",
    `echo "$(cat <<'EOF'\na 5" disk\nEOF\n)" && git commit -m "x"`,
  ];
  const mentioned = [
    "echo git commit",
    "echo 'a && git commit'",
    "git log --grep commit",
    "git commit-tree x",
    "legit commit",
    "ls # git commit",
    "cat > a <<-EOF\ngit commit\n\tEOF",
    "git",
    "",
  ];
  assert.deepEqual([...run, ...mentioned].filter(matches), run);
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
      ["cat a 'b c' 2>/dev/null | head -n 5", "read a, read b c"],
      ["sed -n '1,9p' a; sed -n -e 1p b", "read a, read b"],
      ["sed -i s/x/y/ a; echo x >>b; wc <c", "edit a, edit b, read c"],
      [
        "cd src && nl -ba a; (cd x; tail -3 b); cat c",
        "read src/a, read src/x/b, read src/c",
      ],
      ["cat <<EOF > a\ncat b\nEOF", "edit a"],
      ["Get-Content src\\a.go", "read src/a.go"],
      ['grep x a; ls b; echo cat c; cat "$d"; cd $e; cat f', ""],
    ]
  ) {
    const uses = filesUsedBy(line).map(({ kind, folders, path }) =>
      `${kind} ${[...folders, path].join("/")}`
    );
    assert.equal(uses.join(", "), expected);
  }
});
