import assert from "node:assert/strict";
import { useModel, type ModelServer } from "../../../support/model-server";
import { filler, Repo, type Files } from "../../../support/repo";
import { locations, outcomes, reviewOf } from "../../../support/review";

const RULE = "- [ ] @file No `oops`\n";
const comments = (count: number, mark: string) =>
  Array.from({ length: count }, (_, index) => `${mark} note ${index}\n`).join("");

describe("the context that code supplies", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  async function sentFor(before: Files, after: Files, options = {}) {
    await reviewOf(Repo.with(RULE, before).stage(after), model, options);
    return model.sent;
  }

  it("leaves out what only shares a common word with the change", async () => {
    const before = {
      "src/run.ts": "export const sync = 1;\n",
      "src/user.ts": 'import { sync } from "./run";\nuse(sync, USER);\n',
      "src/other.ts": 'import { task } from "./tasks";\ntask.run(sync, OTHER);\n',
      "src/cache.ts": "export class Cache {\n  get(key) {\n    return CACHED;\n  }\n}\n",
    };
    const sent = await sentFor(before, { "src/run.ts": 'export const sync = headers.get("sync");\n' });
    assert.deepEqual(sent.match(/USER|OTHER|CACHED/g), ["USER"]);
  });

  it("shows who reads a table whose entry changed, and no far file's name for a parameter", async () => {
    const table = (size: number) =>
      `import { kilo } from "./units";\nexport const SIZE_LIMITS = {\n  image: (serverName) => kilo(${size}, serverName),\n};\n`;
    const before = {
      "src/limits.ts": table(1),
      "src/upload.ts": 'import { SIZE_LIMITS } from "./limits";\ncheck(SIZE_LIMITS[kind], READER);\n',
      "far/away/token.ts": "export interface Token {\n  serverName: UNRELATED;\n}\n",
    };
    const sent = await sentFor(before, { "src/limits.ts": table(2) });
    assert.deepEqual(sent.match(/READER|UNRELATED/g), ["READER"]);
  });

  // For each: a function around STEPS, the definition of applyTax, and a call of priceOrder.
  const BRACES = (head: string, use = "applyTax(1);") => `${head} {\nSTEPS  ${use}\n}\n`;
  const LANGUAGES: Record<string, [comment: string, changed: string, definition: string, caller: string]> = {
    ts: [
      "//",
      `import { applyTax } from "./tax";\n${BRACES("export function priceOrder(): void")}`,
      "export function applyTax(a: number) {\n  return BODY;\n}\n",
      "priceOrder(CALLER);\n",
    ],
    js: [
      "//",
      `const { applyTax } = require("./tax");\n${BRACES("exports.priceOrder = function ()")}`,
      "exports.applyTax = (a) => {\n  return BODY;\n};\n",
      "order.priceOrder(CALLER);\n",
    ],
    py: [
      "#",
      "from tax import applyTax\n@cached\ndef priceOrder():\nSTEPS  applyTax(1)\n",
      "def applyTax(a):\n  return BODY\n",
      "priceOrder(CALLER)\n",
    ],
    go: [
      "//",
      `package shop\n${BRACES("func (o *Order) priceOrder()")}`,
      "package shop\nfunc applyTax(a int) int {\n  return BODY\n}\n",
      "package shop\nvar x = o.priceOrder(CALLER)\n",
    ],
    java: [
      "//",
      `class Order {\n${BRACES("void priceOrder()", "Tax.applyTax(1);")}}\n`,
      "class Tax {\n  static int applyTax(int a) {\n    return BODY;\n  }\n}\n",
      "class A { int x = o.priceOrder(CALLER); }\n",
    ],
    rs: [
      "//",
      `use crate::tax::applyTax;\n${BRACES("pub fn priceOrder()")}`,
      "pub fn applyTax(a: i32) -> i32 {\n  BODY\n}\n",
      "fn main() { priceOrder(CALLER); }\n",
    ],
    c: [
      "//",
      BRACES("static int *priceOrder(void)"),
      "int applyTax(int a)\n{\n  return BODY;\n}\n",
      "int main() { priceOrder(CALLER); }\n",
    ],
    cpp: [
      "//",
      BRACES("void Order::priceOrder()"),
      "int Tax::applyTax(int a) {\n  return BODY;\n}\n",
      "int main() { o.priceOrder(CALLER); }\n",
    ],
    cs: [
      "//",
      `class Order {\n${BRACES("public void priceOrder()", "Tax.applyTax(1);")}}\n`,
      "class Tax {\n  public static int applyTax(int a) {\n    return BODY;\n  }\n}\n",
      "class A { int x = o.priceOrder(CALLER); }\n",
    ],
    rb: ["#", "def priceOrder\nSTEPS  applyTax(1)\nend\n", "def applyTax(a)\n  BODY\nend\n", "priceOrder(CALLER)\n"],
    php: [
      "//",
      `<?php\n${BRACES("function priceOrder()")}`,
      "<?php\nfunction applyTax($a) {\n  return BODY;\n}\n",
      "<?php priceOrder(CALLER);\n",
    ],
    kt: [
      "//",
      BRACES("fun priceOrder()"),
      "fun applyTax(a: Int): Int {\n  return BODY\n}\n",
      "val x = priceOrder(CALLER)\n",
    ],
  };
  for (const [extension, [comment, changed, definition, caller]] of Object.entries(LANGUAGES)) {
    it(`has the enclosing function, a definition and a use in .${extension}`, async () => {
      const text = `${changed.replace("STEPS", `  FIRST();\n${"  step();\n".repeat(40)}`)}\n${comments(200, comment)}`;
      const files = { [`tax.${extension}`]: definition, [`main.${extension}`]: caller };
      const sent = await sentFor(
        { ...files, [`order.${extension}`]: text.replace("applyTax(1)", "other(1)") },
        { [`order.${extension}`]: text },
      );
      ["FIRST", "BODY", "CALLER"].forEach((word) => assert.ok(sent.includes(word), `${word} in ${sent}`));
      assert.doesNotMatch(sent, /note 100/);
    });
  }

  it("has the section of a long Markdown file", async () => {
    const text = (word: string) =>
      `# Guide\n\n${comments(150, "Far")}\n## Limits\n\nOpening.\n${comments(30, "Near")}${word}\n`;
    const sent = await sentFor({ "a.md": text("old") }, { "a.md": text("new") });
    assert.match(sent, /# Guide[^]*## Limits\n \n Opening/);
    assert.doesNotMatch(sent, /Far note 70/);
  });

  it("has what still uses a renamed field, in any spelling and any kind of file", async () => {
    const type = (name: string) => `export interface Task {\n  ${name}: string;\n}\n`;
    const others = { "task.proto": "message Task {\n  string task_id = 1;\n}\n", "ui/list.js": "show(task.taskId);\n" };
    const sent = await sentFor({ ...others, "task.ts": type("taskId") }, { "task.ts": type("ulid") });
    ["string task_id = 1", "show(task.taskId)"].forEach((line) => assert.ok(sent.includes(line), line));
  });

  it("has the doc that gives a setting's old value", async () => {
    const before = { "a.py": "REQUEST_TIMEOUT_MS = 30_000\n", "docs/use.md": "Calls have a 30-second timeout.\n" };
    assert.match(await sentFor(before, { "a.py": "REQUEST_TIMEOUT_MS = 60_000\n" }), /30-second timeout/);
  });

  it("stays small for a common name, and takes the definition that is imported", async () => {
    const rivals = Array.from({ length: 400 }, (_, index) => [
      `m${index}/a.ts`,
      `export function run() {\n  return ${index};\n}\nrun();\n`,
    ]);
    const text = (body: string) =>
      `import { run as go } from "../m7/a";\n${filler(2500)}export function run() {\n  ${body}\n}\n${filler(2500, "b")}`;
    const sent = await sentFor(
      { ...Object.fromEntries(rivals), "src/big.ts": text("go();") },
      { "src/big.ts": text("run(go());") },
    );
    assert.ok(sent.length / 3 < 6000, `${sent.length} characters`);
    assert.doesNotMatch(sent, /m8\/a\.ts/);
  });

  it("shows moved code as moved, and a dedented line as changed", async () => {
    const block = "function total(items) {\n  oops(items.length);\n  return items.reduce(addPrices);\n}\n";
    const repo = Repo.with(RULE, {
      "a.js": filler(9) + block,
      "b.js": filler(9, "b"),
      "c.py": "if a:\n  sendFirstRequest()\n  sendSecondRequest()\n  sendThirdRequest()\n",
    });
    repo.stage({
      "a.js": filler(9),
      "b.js": filler(9, "b") + block,
      "c.py": "if a:\n  pass\nsendFirstRequest()\nsendSecondRequest()\nsendThirdRequest()\n",
    });
    assert.deepEqual(outcomes(await reviewOf(repo, model)), ["passed"]);
    assert.match(model.sent, /^< {2}oops[^]*^11> {2}oops[^]*^3\+sendFirstRequest/m);
  });

  it("shows code as added when a move brings it under a rule", async () => {
    const block = "function total(items) {\n  oops(items.length);\n  return items.reduce(addPrices);\n}\n";
    const repo = Repo.with(`## Source (src/)\n${RULE}`, { "a.js": filler(9) + block, "src/b.js": filler(9, "b") });
    repo.stage({ "a.js": filler(9), "src/b.js": filler(9, "b") + block });
    assert.deepEqual(locations(await reviewOf(repo, model)), ["src/b.js:11"]);
  });

  it("keeps a verdict when another part of a consulted file changes, and drops it when the definition does", async () => {
    const tax = (above: string, rate: number) =>
      `${above}\n\nexport function applyTax(a) {\n  return a * ${rate};\n}\n`;
    const change = { "a.js": 'import { applyTax } from "./tax";\napplyTax(1);\n' };
    const repo = Repo.with(RULE, { "tax.js": tax("", 2) });
    const requestsWith = async (text: string) => {
      repo.git("reset", "--quiet");
      return (await reviewOf(repo.commit({ "tax.js": text }).stage(change), model)).usage.requests;
    };
    assert.deepEqual(
      [await requestsWith(tax("", 2)), await requestsWith(tax(filler(20), 2)), await requestsWith(tax(filler(20), 3))],
      [1, 0, 1],
    );
  });

  it("reads context from the index, not from the disk", async () => {
    const repo = Repo.with(RULE, { "tax.js": "export function applyTax() {\n  return STAGED;\n}\n" });
    repo.stage({ "a.js": 'import { applyTax } from "./tax";\napplyTax();\n' });
    await reviewOf(repo.write({ "tax.js": "export function applyTax() {\n  return ON_DISK;\n}\n" }), model);
    assert.match(model.sent, /return STAGED/);
  });

  it("stops sending an excerpt once its file is ignored", async () => {
    const repo = Repo.with(RULE, { "lib/tax.js": "export function applyTax() {\n  return PRIVATE;\n}\n" });
    const paths = async () => (await reviewOf(repo, model)).context.map(({ path }) => path);
    repo.stage({ "a.js": 'import { applyTax } from "./lib/tax";\napplyTax();\n' });
    assert.deepEqual(await paths(), ["lib/tax.js"]);
    repo.write({ "lib/.kanzaki/ignore": "tax.js\n" });
    assert.deepEqual(await paths(), []);
  });

  it("gives a small window less context and all of the change", async () => {
    const names = Array.from({ length: 40 }, (_, index) => `applyTax${index}`);
    const before = { "tax.js": names.map((name) => `export function ${name}() {\n${filler(8)}}\n`).join("") };
    const after = {
      "a.js": `import * as tax from "./tax";\n${names.map((name) => `tax.${name}();\n`).join("")}oops\n`,
    };
    const result = await reviewOf(Repo.with(RULE, before).stage(after), model, {
      env: { KANZAKI_CONTEXT_TOKENS: "4096" },
    });
    assert.deepEqual([locations(result), model.requests.length], [["a.js:42"], 1]);
    assert.equal(model.requests[0].files[0].rows.length, 42);
    assert.ok(model.sent.length / 3 < 4096 * 0.75);
  });
});
