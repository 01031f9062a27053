import assert from "node:assert/strict";
import { test } from "node:test";
import { search } from "../../mod.ts";
import { cli, put, rules, skill, skillsDir, tree } from "../support.ts";

const dir = skillsDir({
  "pdf-tools": "Fills and merges documents",
  "deploy": "How to ship releases and roll them back",
  "reports": "Собирает квартальные отчёты по продажам",
  "forms": "Создаёт форму документа",
  "translate": "把文档翻译成中文",
  "sheets": "整理电子表格的数据",
  "meeting": "회의록을 작성합니다",
  "menu": "Rédige les menus du café",
  "charts": "Draws diagrams",
  "dotnet": "Reviews C# code",
  "native": "Reviews C++ code",
});
put(dir, {
  "db/SKILL.md": skill("db", "Databases", "", "Run VACUUM weekly."),
  "manual/SKILL.md": skill(
    "manual",
    "Secret",
    "disable-model-invocation: true\n",
  ),
});
const found = (query) => search(query, dir).results.map(({ name }) => name);

for (
  const [what, query, name] of [
    ["a part of its name", "split this PDF", "pdf-tools"],
    ["its whole name", "roll back releases with pdf-tools", "pdf-tools"],
    ["an inflected English word", "releasing", "deploy"],
    ["a word with a doubled letter", "shipping", "deploy"],
    ["inflected Russian words", "нужен отчет о продаже", "reports"],
    ["a short Russian word", "две формы", "forms"],
    ["Chinese with no spaces", "请帮我翻译这篇文章", "translate"],
    ["Korean with a particle", "회의록이 필요해", "meeting"],
    ["a word typed with no accent", "CAFE", "menu"],
    ["a loanword in Cyrillic", "нарисуй диаграмму", "charts"],
    ["a name with signs", "c++", "native"],
    ["a word of its body", "vacuum", "db"],
  ]
) {
  test(`a skill is found by ${what}`, () =>
    assert.equal(found(query)[0], name));
}

test("an inflected form of a common word counts as little as the word, but a name that only looks like one does not", () => {
  const score = (word) =>
    search(word, skillsDir({ a: `${word} x` })).results[0].score;
  for (const form of ["videos", "shipped", "classes", "currently"]) {
    assert.ok(score(form) < score("zebra"), form);
  }
  assert.equal(score("redis"), score("zebra"));
});

test("what matches nothing, or is hidden, is not found", () => {
  for (const query of ["", "?!", "xylophone", "ploy", "secret"]) {
    assert.deepEqual(found(query), []);
  }
});

test("a body over the limit is reported, and its skill still found", () => {
  const big = skillsDir({});
  put(big, { "a/SKILL.md": skill("a", "Zebras", "", "x".repeat(6e6)) });
  const result = search("zebra", big);
  assert.deepEqual([result.results.length, rules(result)], [1, [
    "file-too-large",
  ]]);
});

test("the command prints the best skills, as text or JSON", () => {
  const args = ["search", "review c# code", dir, "--limit", "1"];
  assert.equal(
    cli(args).stdout,
    `dotnet: Reviews C# code\n  ${dir}/dotnet/SKILL.md\n`,
  );
  assert.deepEqual(JSON.parse(cli([...args, "--format=json"]).stdout), {
    results: search("review c# code", dir, { limit: 1 }).results,
  });
});

const order = (query, descriptions) =>
  search(query, skillsDir(descriptions)).results.map(({ name }) => name);

test("a word of the name outweighs the same word in a description", () => {
  assert.deepEqual(
    order("giraffes", {
      "aaaaaaa-a": "Feeds giraffe",
      "giraffe-a": "Feeds aaaaaaa",
    }),
    ["giraffe-a", "aaaaaaa-a"],
  );
});

test("a word counts for more in a short description than in a long one", () => {
  // The files are equally long, so only the descriptions differ.
  const more = ", keeps the ledger, sweeps the paths";
  const dir = tree({
    "a/SKILL.md": skill("a", `Feeds giraffes${more}`, "", "Steps"),
    "b/SKILL.md": skill("b", "Feeds giraffes", "", `Steps${more}`),
  });
  assert.deepEqual(
    search("giraffes", dir).results.map(({ name }) => name),
    ["b", "a"],
  );
});

test("ten skills are returned unless a limit is given", () => {
  const twelve = Array.from(
    { length: 12 },
    (_, at) => [`s${at}`, "Feeds giraffes"],
  );
  assert.equal(order("giraffes", Object.fromEntries(twelve)).length, 10);
});
