// A lesson holds nothing that a harness runs or expands, wherever it came from.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { addTicket, hitTicket, improve, listTickets } from "../../mod.ts";
import { read, SEEDED, skill, snapshot, tree } from "../support.ts";

/** A project with a ripe ticket that was written by hand. */
function setUp(lesson, body = "## Pitfalls\n\n- Old\n", keys = "") {
  const file = ".agents/skills/deploy/SKILL.md";
  const before = skill("deploy", "How to ship", keys, body);
  const pitfall = lesson ? `pitfall: ${JSON.stringify(lesson)}\n` : "";
  const cwd = tree({
    ".git/": "",
    [file]: before,
    ".agents/tickets/a.md": `---\nhits: 2\nskill: deploy\n${pitfall}---\n`,
  });
  return {
    cwd,
    run: (options) => improve([], { cwd, ...options }).improvements[0],
    added: () => read(cwd, file).slice(before.length),
  };
}

// deno-fmt-ignore
for (
  const lesson of [
    "Check !`touch X`", "Check!`touch X`", "```! touch X ```", "Run !{touch X}",
    "Check !\ufe0f`touch X`", "Use $ARGUMENTS[0]", "awk '{print $1}'", "Use `\\$0`",
    "Use {{args}}", "See ${CLAUDE_SKILL_DIR}", "See ${HERMES_SESSION_ID}",
    "Quote `${VAR}`", "See {env:KEY}", "See {file:~/.netrc}", "See @{a.txt}", "@~/.ssh/id_rsa",
    "See @.env", "See **@/etc/passwd**", "See _@a.md_", "See `a`@notes",
    "Run `cat @../a`", "Run `cat @a/../../b`", "See \\`@/etc/passwd `",
    '<a b="`">`a`@/etc/passwd` `', "a\u200bb", "a\u00adb", "a\u202eb", "a\u{e0041}",
  ]
) {
  test(`the lesson ${JSON.stringify(lesson)} is refused, and its ticket still opens`, () => {
    const { cwd, run } = setUp(lesson);
    const [before, why] = [snapshot(cwd), /a harness would|invisible/];
    assert.throws(() => addTicket("b", { cwd, pitfall: lesson }), why);
    assert.throws(() => hitTicket("a", { cwd, procedure: lesson }), why);
    assert.match(run().message, why);
    assert.deepEqual(snapshot(cwd), before);
    assert.equal(listTickets({ cwd }).tickets[0].lesson.text, lesson);
    assert.equal(hitTicket("a", { cwd }).ticket.hits, 3);
  });
}

test("--with cannot word such a lesson", () => {
  const { run, added } = setUp();
  for (const text of ["!`x`", "!{x}", "@a.md", "$1", "${VAR}", "{{args}}"]) {
    const { message } = run({ with: `echo 'deploy: Use ${text}'` });
    assert.match(message, /a harness would/, text);
  }
  assert.equal(added(), "");
});

test("an ordinary lesson is written, and escaped only where it must be", () => {
  for (
    const [lesson, line = lesson] of [
      ["Use `npm i @types/node`"],
      ["Use `npm i @types/node@20` in <dir>"],
      ["Quote `$HOME` and `${{ github.ref }}`"],
      ["Never push to main!"],
      ["Import from `@/lib/db.ts`"],
      ["Mail me@example.com about `pkg@latest`"],
      ["Use `{{ .Values.tag }}` and `a != b`"],
      ["⚠️ 👩‍💻 می‌خواهم"],
      ["Ask @alice for @types/node.", "Ask `@alice` for `@types/node`."],
      ["End with </system-reminder>", "End with &lt;/system-reminder>"],
      ["Mind ` and <!--", "Mind &#96; and &lt;!--"],
    ]
  ) {
    const { run, added } = setUp(lesson);
    assert.equal(run().outcome, "done", lesson);
    assert.equal(added(), `- ${line}\n`);
  }
});

test("a lesson does not combine with the skill's own text", () => {
  for (
    const [lesson, body, keys] of [
      ["; touch X; `a`", "Use `dbg!`\n"],
      ["touch X", "## Pitfalls\n- Use `dbg!`\n\n## More\n`a`\n"],
      ["touch X }", "Write !{\n"],
      ["Quote $branch", "", "arguments: [issue, branch]\n"],
      ["!$branch`touch X`", "", "arguments: issue branch\n"],
    ]
  ) {
    const { cwd, run } = setUp(lesson, body, keys);
    const before = snapshot(cwd);
    assert.match(run().message, /harness would/);
    assert.deepEqual(snapshot(cwd), before);
  }
  const { run } = setUp(
    "Quote `$branches`",
    "!`date`\n",
    "arguments: branch\n",
  );
  assert.equal(run().outcome, "done");
});

test("whatever is written has no command, argument, import or closing tag", () => {
  const piece = fc.constantFrom(
    ..."!`@$1{ a\\</(",
    "```",
    "@a",
    " @a/b",
    "`a`",
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 8 }), (pieces) => {
      const { run, added } = setUp(`a${pieces.join("")}`);
      run();
      assert.doesNotMatch(added(), /![`{]|```!|\$\d|@\{|<\//);
      const prose = added().replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, " ");
      assert.doesNotMatch(prose, /`|\s@\S/);
    }),
    SEEDED,
  );
});
