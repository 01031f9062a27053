import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { resolve } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { render, scan } from "../../mod.ts";
import {
  cli,
  exec,
  invocation,
  put,
  run,
  SEEDED,
  shellWord,
  skill,
  skillsDir,
  tree,
} from "../support.ts";

const FILLER = "keeps the ledger of widgets in good order for the whole team";
const fillers = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [
      `filler-${at}`,
      Array(4).fill(FILLER).join(" and "),
    ]),
  );
const ZOO =
  "Feeds zebras and giraffes on a schedule that suits the keepers, the vet and the visitors who come to watch them eat";
const size = (text) => Buffer.byteLength(text);
const entries = (text) => text.split("\n").filter((line) => line[0] === "-");
const last = (text) => text.trimEnd().split("\n").at(-1);

const few = scan(skillsDir({ ...fillers(10), short: "Brief", zoo: ZOO }));
const manyDir = skillsDir({ ...fillers(300), zoo: ZOO, "zz-top": FILLER });
const many = scan(manyDir);

test("with room, neither the budget nor the prompt changes a byte", () => {
  const whole = render(few);
  assert.equal(render(few, { budget: size(whole), prompt: "zebra" }), whole);
  assert.notEqual(render(few, { budget: size(whole) - 1 }), whole);
});

test("first the longest descriptions are shortened, evenly and at a word", () => {
  const text = render(few, { budget: 2000 });
  const lines = entries(text);
  assert.deepEqual(lines.slice(10), ["- short: Brief", `- zoo: ${ZOO}`]);
  for (const line of lines.slice(0, 10)) {
    const kept = line.match(/: (.*)…$/)[1];
    assert.ok(few.skills[0].description.startsWith(`${kept} `));
    assert.ok(Math.abs(line.length - lines[0].length) < 10);
  }
  assert.match(last(text), /^… 10 shortened\./);
  assert.ok(size(text) > 1850);
});

test("then the rest become bare names, and then names are left out", () => {
  const bare = render(few, { budget: 650 });
  assert.equal(entries(bare).length, 12);
  assert.match(last(bare), /^… \d+ by name only, \d+ shortened\./);
  const tight = render(many, { budget: 1000 });
  assert.ok(entries(tight).every((line) => !line.includes(":")));
  assert.ok(last(tight).includes(`${302 - entries(tight).length} left out`));
});

test("the part that says when to use a skill is kept", () => {
  const long = Array(9).fill(FILLER).join(", ");
  const dir = skillsDir({
    en: `${long}. Use when tagging a release. Do not use for hotfixes, ${long}`,
    ru: `${long}. Используй когда просят отчёт`,
    zh: `${"整理账本".repeat(200)}。当用户需要报表时使用`,
  });
  const [en, ru, zh] = entries(render(scan(dir), { budget: 900 }));
  assert.match(en, /^- en: keeps the .*… Use when tagging a release/);
  assert.match(ru, /… Используй когда просят отчёт$/);
  assert.match(zh, /… 当用户需要报表时使用$/);
});

test("a cut never falls inside a character", () => {
  for (const character of ["👩‍👩‍👧", "🇺🇦", "e\u0301", "𠮷"]) {
    const catalogue = scan(skillsDir({ a: character.repeat(500) }));
    for (let budget = 600; budget < 630; budget++) {
      const [line] = entries(render(catalogue, { budget }));
      assert.equal(line.replaceAll(character, ""), "- a: …");
    }
  }
});

test("the prompt decides who keeps their text", () => {
  const options = { budget: 1000 };
  const withPrompt = (prompt) => render(many, { ...options, prompt });
  assert.ok(!render(many, options).includes("zoo"));
  assert.ok(entries(withPrompt("feed the zebra")).includes(`- zoo: ${ZOO}`));
  assert.ok(
    withPrompt("team ledger: use /ZZ-top.").includes(`zz-top: ${FILLER}`),
  );
  assert.equal(withPrompt("xylophone?"), render(many, options));
});

test("a prompt of 1 MB still finds its skill", () => {
  const noise = Array.from({ length: 80000 }, (_, at) => `q${at}x`).join(" ");
  const prompt = `${noise} zz-top ${noise} now feed the giraffe`;
  const text = render(many, { budget: 1000, prompt });
  assert.ok(text.includes(ZOO) && text.includes("- zz-top: "));
});

test("a pinned skill is the last to be cut", () => {
  for (const value of ["true", '"true"']) {
    const dir = skillsDir(fillers(50));
    put(dir, {
      "zoo/SKILL.md": skill("zoo", ZOO, `metadata:\n  pinned: ${value}\n`),
    });
    const text = render(scan(dir), { budget: 520, prompt: "widgets" });
    assert.ok(entries(text).includes(`- zoo: ${ZOO}`));
  }
});

test("the last line's command finds a skill that was left out", () => {
  const odd = `${tree()}/it's [a] dir`;
  const viaSearch = invocation("cli.ts", ["search"]).slice(0, 2).flat();
  for (const [name, text] of Object.entries({ ...fillers(200), zoo: ZOO })) {
    put(odd, { [`${name}/SKILL.md`]: skill(name, text) });
  }
  for (
    const [dir, options] of [
      [odd, {}],
      [`${odd}/..`, { recursive: true }],
      [odd, { findWith: viaSearch.map(shellWord).join(" ") }],
    ]
  ) {
    const text = render(scan(dir, options), { budget: 1800, ...options });
    assert.ok(!text.includes("- zoo"));
    const command = last(text).split("To find a skill: ")[1];
    const found = exec("sh", ["-c", command.replace("WORD", "zebras")]);
    assert.ok(found.includes(`${odd}/zoo/SKILL.md`), command);
  }
});

test("render and the hook take the budget and the prompt", () => {
  const args = [manyDir, "--budget", "900", "--prompt", "zebra", "--lang=ru"];
  const text = render(many, { budget: 900, prompt: "zebra", lang: "ru" });
  assert.equal(cli(["render", ...args]).stdout, text);
  assert.equal(run("hooks/pre-prompt.ts", args).stdout, text);
  assert.match(last(text), /не показано: \d+/);
});

test("a budget too small for the header is a clear error", () => {
  for (const format of ["text", "xml", "json"]) {
    const args = ["render", manyDir, "--budget=50", "--format", format];
    const { code, stdout, stderr } = cli(args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /50 bytes is too small: .* needs \d+/);
  }
});

test("any catalogue fits its budget, and each skill is present or counted", () => {
  const word = fc.oneof(
    fc.constantFrom("pdf", "Use when", "отчёт", "当", "报表。", "</x>", "a."),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 60 }),
  );
  const text = fc.array(word, { maxLength: 30 }).map((all) => all.join(" "));
  const skills = fc.array(
    fc.record({
      description: text,
      pinned: fc.boolean(),
      dir: fc.constantFrom("/a", "/другой"),
    }),
    { minLength: 1, maxLength: 40, size: "max" },
  ).map((all) =>
    all.map((skill, at) => ({
      ...skill,
      name: `s${at}`,
      path: `${skill.dir}/${at % 5 ? "s" : "other"}${at}/SKILL.md`,
    }))
  );
  const options = fc.record({
    budget: fc.integer({ min: 380, max: 6000 }),
    prompt: fc.oneof(text, fc.constant("s3 and s17")),
    format: fc.constantFrom("text", "xml"),
  });
  fc.assert(
    fc.property(skills, options, (skills, options) => {
      const output = render({ skills, diagnostics: [] }, options);
      assert.ok(size(output) <= options.budget);
      assert.ok(output.isWellFormed() && !output.includes("</x>"));
      const present = output.match(/^(- |<name>)s\d+/gm)?.length ?? 0;
      const left = output.match(/^(?:<note>)?… (\d+) left out/m)?.[1] ?? 0;
      assert.equal(present + Number(left), skills.length);
      const isWhole = output === render({ skills }, { format: options.format });
      assert.equal(/^(<note>)?… \d/m.test(output), !isWhole);
    }),
    SEEDED,
  );
});

test("the three best matches stay whole, and the others keep about 80 characters", () => {
  const keepers = Array.from(
    { length: 8 },
    (_, at) => [`keeper-${at}`, `${ZOO}, ${FILLER}`],
  );
  const catalogue = scan(
    skillsDir({ ...fillers(300), ...Object.fromEntries(keepers) }),
  );
  const kept = entries(render(catalogue, { budget: 2000, prompt: "zebra" }))
    .filter((line) => line.startsWith("- keeper")).map((line) =>
      line.split(": ")[1] ?? ""
    );
  assert.deepEqual(kept.slice(0, 3), Array(3).fill(`${ZOO}, ${FILLER}`));
  assert.deepEqual(
    kept.slice(3),
    Array(5).fill(`${ZOO.split(" the visitors")[0]} the visitors…`),
  );
});

test("all the names come before the weaker matches' descriptions only if they fit in half of the room", () => {
  const description = `${ZOO}, ${FILLER}`;
  const matches = Array.from(
    { length: 60 },
    (_, at) => [`keeper-${at}`, description],
  );
  const catalogue = scan(
    skillsDir({ ...fillers(140), ...Object.fromEntries(matches) }),
  );
  const options = { prompt: "zebra", header: "", findWith: "find" };
  const listWithin = (budget) =>
    entries(render(catalogue, { ...options, budget }));
  const names = size(
    catalogue.skills.map(({ name }) => `- ${name}\n`).join(""),
  );
  // The three best matches and the last line take about this much beforehand.
  const taken = 3 * size(description) + 100;

  assert.equal(listWithin(taken + Math.round(names * 2.2)).length, 200);
  const tight = listWithin(taken + Math.round(names * 1.8));
  assert.ok(tight.length < 200);
  assert.ok(tight.filter((line) => line.includes(": ")).length > 40);
});

test("filler goes before substance", () => {
  const rest =
    "plan, design or run an experiment on the pricing page of a product and its checkout";
  const dir = skillsDir({
    a: `When the user wants to ${rest}. Also use when the user mentions ${FILLER}`,
    b: `Use this skill whenever the user asks to ${rest}, ${FILLER}`,
    c: `Runs experiments, ${FILLER}, ${FILLER}. Use when the user wants to ${rest}`,
  });
  const [a, b, c] = entries(render(scan(dir), { budget: 420, header: "" }));
  assert.match(a, /^- a: plan, design or run an experiment on the pricing/);
  assert.match(b, /^- b: plan, design or run an experiment on the pricing/);
  assert.match(c, /^- c: Runs experiments.*… When: plan, design or run/);
});

test("a match brings along the skills whose names are like its own", () => {
  const dir = skillsDir({
    ...fillers(300),
    "zoo-feeding": ZOO,
    "zoo-tickets": FILLER,
  });
  assert.ok(
    render(scan(dir), { budget: 1000, prompt: "zebras" }).includes(
      `- zoo-tickets: ${FILLER}`,
    ),
  );
});

/** Plugins at two depths, one of them hidden, and a directory far from them. */
function marketplace(description) {
  const root = `${tree()}/it's [a] repository`;
  const dirs = [
    ...Array.from(
      { length: 36 },
      (_, at) => `plugins/plugin-number-${at}/skills`,
    ),
    "plugins/group/inner/skills",
    "plugins/.hidden/skills",
  ].map((dir) => `${root}/${dir}`).concat(tree());
  dirs.forEach((dir, at) =>
    put(dir, {
      [`a${at}/SKILL.md`]: skill(`a${at}`, description),
      [`folder/SKILL.md`]: skill(`b${at}`, description),
    })
  );
  return scan(dirs);
}

test("many directories take under a fifth of a budget, and every file can be found", () => {
  const catalogue = marketplace(Array(5).fill(FILLER).join(" and "));
  const paths = catalogue.skills.map(({ path }) => path);
  const text = render(catalogue, { budget: 10_000 });
  assert.ok(size(text) <= 10_000);
  assert.ok(size(text.replace(/^- .*\n/gm, "")) < size(text) / 5);

  const [, base] = text.match(/^Skills \(by folder, from (.*)\) — /);
  const spelled = text.split(/^In /m).slice(1).flatMap((part) =>
    entries(part).map((line) =>
      resolve(
        base,
        part.split(":\n")[0],
        line.match(/\((.*)\)$/)?.[1] ?? `${line.match(/\w+/)}/SKILL.md`,
      )
    )
  );
  assert.deepEqual(spelled, paths);
  for (const options of [{}, { header: "In {dir}" }]) {
    const line = last(render(catalogue, { budget: 10_000, ...options }));
    const command = line.split("To find a skill: ")[1].replace(
      "WORD",
      "ledger",
    );
    const found = exec("sh", ["-c", command]).trimEnd().split("\n");
    assert.deepEqual(found.sort(), paths.toSorted());
  }
});

test("many directories keep their full headers while they fit, and lose them before any description", () => {
  const catalogue = marketplace(FILLER);
  const whole = render(catalogue);
  assert.equal(whole.match(/^Skills \(\//gm).length, 39);
  assert.equal(render(catalogue, { budget: size(whole) }), whole);
  const tight = render(catalogue, { budget: size(whole) - 1 });
  assert.deepEqual(entries(tight), entries(whole));
  assert.doesNotMatch(tight, /…/);
});
