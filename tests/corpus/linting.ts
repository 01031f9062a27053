import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, relative } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { fix, lint, readSkill, scan } from "../../mod.ts";
import { exec, read, SEEDED, tree } from "../support.ts";
import { corpusAt } from "./corpus.ts";

const corpus = corpusAt(Deno.args[0]);
const recursive = { recursive: true };

function copy() {
  const root = `${tree()}/repos`;
  exec("cp", ["-Rp", corpus.repos, root]);
  return root;
}

function sample(all, count) {
  const seed = Number(Deno.env.get("SEED") ?? SEEDED.seed);
  const size = { minLength: count, maxLength: count };
  return fc.sample(fc.shuffledSubarray(all, size), {
    seed,
    numRuns: 1,
    unbiased: true,
  })[0];
}

/** Every Markdown page of every skill. */
const pagesIn = (root) =>
  scan(root, recursive).skills.flatMap(({ name, path: skill }) =>
    fs.readdirSync(dirname(skill), { recursive: true }).sort()
      .filter((page) => page.endsWith(".md"))
      .map((page) => `${dirname(skill)}/${page}`)
      .map((path) => ({ name, skill, path, text: read(path) }))
  );

/** A fault counts as found when, under --strict, a warning or an error has its `sign`. */
function assertRecall(root, faults, least) {
  const found = lint(root, { recursive: true, strict: true }).diagnostics
    .filter(({ severity }) => severity !== "info");
  const missed = faults.filter(({ sign, within }) =>
    !found.some(({ path, message }) =>
      path.startsWith(within) && message.includes(sign)
    )
  ).map(({ sign }) => sign);
  console.log(`${faults.length - missed.length} of ${faults.length}`, missed);
  assert.ok((faults.length - missed.length) / faults.length >= least);
}

test("lint checks every skill", () => {
  const { checked, diagnostics } = lint(corpus.repos, recursive);
  const counts = {};
  for (const { rule, severity } of diagnostics) {
    counts[`${severity} ${rule}`] = (counts[`${severity} ${rule}`] ?? 0) + 1;
  }
  console.log(checked, Object.entries(counts).sort());
  const { skills, diagnostics: scanned } = scan(corpus.repos, recursive);
  const shadowed = scanned.filter(({ rule }) => rule === "duplicate-name");
  assert.equal(checked, skills.length + shadowed.length);
});

test("of 200 named files deleted or renamed, 95% are reported", () => {
  const root = copy();
  const named = scan(root, recursive).skills.flatMap(({ path: skill }) => {
    const [folder, text] = [dirname(skill), read(skill)];
    return fs.readdirSync(folder, { recursive: true }).sort()
      .filter((name) => name !== "SKILL.md" && text.includes(name))
      .map((name) => ({ skill, name, path: `${folder}/${name}` }))
      .filter(({ path }) => fs.statSync(path).isFile());
  });
  const lost = sample(named, 200);
  lost.forEach(({ path }, at) =>
    at % 2 ? fs.rmSync(path) : fs.renameSync(path, `${path}.old`)
  );

  const { diagnostics } = lint(root, recursive);
  const missed = lost.filter(({ skill, name }) =>
    !diagnostics.some(({ path, severity, message }) =>
      path === skill && severity !== "info" && message.includes(name)
    )
  );
  console.log(
    `${200 - missed.length} of 200 reported; missed:`,
    missed.map(({ path }) => relative(root, path)),
  );
  assert.ok(missed.length <= 10);
});

test("of 60 renamed skills that a sibling names in code or bold, 80% are reported", () => {
  const root = copy();
  const skills = pagesIn(root).filter(({ path, skill }) => path === skill);
  const homeOf = ({ path }) => dirname(dirname(path));
  const named = skills.filter((one) =>
    skills.some((other) =>
      other !== one && homeOf(other) === homeOf(one) &&
      [`\`${one.name}\``, `**${one.name}**`, `\`/${one.name}\``].some((form) =>
        other.text.includes(form)
      )
    )
  );
  const faults = sample(named, 60).map((one) => {
    const { name, path, text } = one;
    fs.writeFileSync(path, text.replaceAll(name, `${name}-guide`));
    fs.renameSync(dirname(path), `${dirname(path)}-guide`);
    return { sign: name, within: homeOf(one) };
  });
  assertRecall(root, faults, 0.8);
});

test("of 40 renamed headings that a link names, 90% are reported", () => {
  const root = copy();
  const linked = pagesIn(root).flatMap((page) =>
    [...page.text.matchAll(/^##+ ([A-Za-z ]+)$/gm)]
      .map(([line, title]) => ({
        ...page,
        line,
        sign: `#${title.toLowerCase().replaceAll(" ", "-")}`,
      }))
      .filter(({ sign }) => page.text.includes(`](${sign})`)).slice(0, 1)
  );
  const faults = sample(linked, 40).map(({ path, text, line, sign }) => {
    fs.writeFileSync(path, text.replaceAll(`${line}\n`, `${line} today\n`));
    return { sign, within: path };
  });
  assertRecall(root, faults, 0.9);
});

test("of 30 lost files that only a reference links to, 90% are reported", () => {
  const root = copy();
  const linking = pagesIn(root).filter(({ path, skill }) => path !== skill)
    .flatMap(({ path, text }) =>
      [...text.matchAll(/\]\(([\w-]+\.md)\)/g)]
        .filter(([, name]) => fs.existsSync(`${dirname(path)}/${name}`))
        .slice(0, 1).map(([link, name]) => ({ path, text, link, name }))
    );
  // Most of these files are named in SKILL.md too, so the link gets another name.
  const faults = sample(linking, 30).map(({ path, text, link, name }) => {
    fs.writeFileSync(path, text.replace(link, `](old-${name})`));
    return { sign: `old-${name}`, within: path };
  });
  assertRecall(root, faults, 0.9);
});

test("--fix changes no name, description or body, and settles in one run", () => {
  const root = copy();
  const meaning = () =>
    scan(root, recursive).skills.map((skill) => [skill, readSkill(skill).body]);
  const before = meaning();
  const { changes, diagnostics } = fix(root, recursive);
  console.log(changes.map(({ path }) => relative(root, path)));
  assert.ok(changes.length > 0 && !diagnostics.some(({ fixable }) => fixable));
  assert.deepEqual(meaning(), before);
  assert.deepEqual(fix(root, recursive).changes, []);
});
