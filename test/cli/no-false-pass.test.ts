import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { kanzaki } from "../support/cli";
import { Fault, useModel, type ModelServer } from "../support/model-server";
import { provideProgram } from "../support/provide-program";
import { filler, Repo } from "../support/repo";

const PATTERN = "- [ ] @forbid(/debugger/) No debugger\n";
const JUDGED = "- [ ] No `oops`\n";
const FAULTS = "debugger;\noops();\n";
const FROM_HEAD = ["--policy-from", "HEAD"];

describe("text that must not leave the review", () => {
  let model: ModelServer;
  useModel((server) => (model = server));

  async function check(repo: Repo, args: string[] = [], env = {}) {
    const { code, stdout } = await kanzaki(repo, ["check", "--format", "json", ...args], {
      env: { ...model.env, ...env },
    });
    const { rules, findings, files } = JSON.parse(stdout);
    return {
      code,
      outcomes: rules.map((it) => it.outcome),
      places: findings.map((it) => `${it.path}:${it.line}`),
      reasons: rules.flatMap((it) => it.unchecked.map((gap) => gap.reason)).join(),
      skips: files.map((it) => it.skipped),
    };
  }

  const DATA_URI = `export const logo = "data:image/png;base64,${"iVBORw0KGgo".repeat(750)}";\n`;
  const DISGUISES = {
    "a data URI": { "logo.js": DATA_URI + filler(18) + FAULTS },
    "a data URI on the faulty line": { "logo.js": `${DATA_URI.trim()} debugger; oops();\n` },
    "a minified line": { "a.js": `${"var a=1;".repeat(2000)}\n${FAULTS}` },
    "a NUL": { "a.js": `/* \0 */\n${FAULTS}` },
    "many NULs": { "a.js": `/* ${"\0".repeat(9000)} */\n${FAULTS}` },
    "many NULs in a script with no extension": { run: `#!/bin/sh\n# ${"\0".repeat(9000)}\n${FAULTS}` },
    "the name settings.env.py": { "settings.env.py": FAULTS },
    "the name .env_loader.rb": { ".env_loader.rb": FAULTS },
    "the name secrets.py": { "secrets.py": FAULTS },
  };
  for (const [disguise, files] of Object.entries(DISGUISES)) {
    it(`finds a fault behind ${disguise}`, async () => {
      const repo = Repo.with(PATTERN + JUDGED).stage(files);
      for (const args of [[], FROM_HEAD]) {
        const { code, outcomes } = await check(repo, args);
        assert.deepEqual([code, outcomes], [1, ["failed", "failed"]]);
      }
    });
  }

  it("lets pattern rules read lock, generated and minified files, and sends none of them", async () => {
    const repo = Repo.with(PATTERN + JUDGED, { ".gitattributes": "api.ts linguist-generated\nb.svg -diff\n" });
    const paths = ["a.min.js", "api.ts", "b.svg", "yarn.lock"];
    const { places, outcomes } = await check(repo.stage(Object.fromEntries(paths.map((path) => [path, FAULTS]))));
    assert.deepEqual([places, outcomes], [paths.map((path) => `${path}:1`), ["failed", "not applicable"]]);
    assert.doesNotMatch(model.sent, /debugger/);
  });

  it("blocks nothing for real binary and secret files, whatever a pattern looks for", async () => {
    const repo = Repo.with(`${JUDGED}- [ ] @forbid(/\\t| $|[^\\x00-\\x7f]/) Plain text\n`);
    const noise = randomBytes(200_000);
    const result = await check(repo.stage({ ".env": "A=1\n", "a.png": noise, "weights.xyz": noise, "z.js": "x\n" }));
    assert.deepEqual([result.code, result.skips], [0, ["secret", "binary", "binary", null]]);
  });

  it("blocks nothing for a sparse binary file, or for a huge one that .gitattributes calls binary", async () => {
    const sparse = Buffer.concat([Buffer.from("\x7fELF1\0b\0c\0d\0\xe0.text", "latin1"), Buffer.alloc(900)]);
    const repo = Repo.with(JUDGED + PATTERN, { ".gitattributes": "*.xyz binary\n" });
    const result = await check(repo.stage({ stub: sparse, "weights.xyz": Buffer.alloc(20_000_001) }));
    assert.deepEqual([result.code, result.skips], [0, ["binary", "binary"]]);
  });

  it("reads declared text that ends as DOS files do, or that is valid UTF-8 by chance", async () => {
    const repo = Repo.with(JUDGED, { ".gitattributes": "*.txt encoding=GBK\n" });
    const text = Buffer.from("\xd7\xb4\xcc\xac\xce\xaa\xd2\xbb\n" + "\xd6\xd0".repeat(9) + "\n\x1a", "latin1");
    const result = await check(repo.stage({ "a.txt": text }));
    assert.deepEqual([result.code, result.skips], [0, [null]]);
    assert.match(model.sent, /状态为一/);
  });

  it("passes no rule of the model on a secret file's name", async () => {
    assert.deepEqual((await check(Repo.with(JUDGED).stage({ ".env": "oops=1\n" }))).outcomes, ["not applicable"]);
  });

  it("neither sends nor passes a file that only the change calls encrypted", async () => {
    const repo = Repo.with(JUDGED).stage({ ".gitattributes": "*.js filter=crypt\n", "a.js": "oops(hunter2);\n" });
    for (const source of [[], ["--working-tree"]]) {
      const { code, reasons } = await check(repo, [...source, ...FROM_HEAD]);
      assert.equal(code, 2);
      assert.match(reasons, /Only this change makes a file look secret/);
    }
    assert.doesNotMatch(model.sent, /hunter2/);
  });

  it("takes attributes from the policy's revision, also when an earlier commit of the branch set them", async () => {
    const repo = Repo.with(JUDGED).commit({ ".gitattributes": "*.js linguist-generated\n" });
    assert.deepEqual((await check(repo.stage({ "a.js": FAULTS }), ["--policy-from", "HEAD~"])).places, ["a.js:2"]);
  });

  it("reads a text file that Git LFS keeps, and does not pass one that is not fetched", async function () {
    const lfs = (await provideProgram("git-lfs")) ?? this.skip();
    const repo = Repo.with(PATTERN + JUDGED);
    repo.env.PATH = `${dirname(lfs)}${delimiter}${repo.env.PATH}`;
    repo.git("lfs", "install", "--local");
    repo.commit({ ".gitattributes": "*.sql filter=lfs diff=lfs -text\n*.png filter=lfs\n", "a.sql": FAULTS });
    repo.stage({ "a.sql": `${FAULTS}-- fine\n${FAULTS}`, "b.png": randomBytes(100) });
    assert.match(repo.git("show", ":a.sql"), /^version https/);

    for (const source of [[], ["--working-tree"]]) {
      assert.deepEqual((await check(repo, source)).places, ["a.sql:4", "a.sql:5"]);
    }
    rmSync(repo.path(".git/lfs/objects"), { recursive: true });
    const { code, reasons, skips } = await check(repo);
    assert.deepEqual([code, skips], [2, ["not-fetched", "binary"]]);
    assert.match(reasons, /git lfs pull/);
  });

  it("counts every line of a moved file as added, for the rules that newly cover it", async () => {
    const rules = `## Source (src/)\n${PATTERN}${JUDGED}## All (*.js)\n- [ ] @forbid(/oops/) Old\n- [ ] No \`debugger\`\n`;
    const repo = Repo.with(rules, { "scratch/x.js": FAULTS + filler(30), "src/y.js": "" });
    repo.git("mv", "scratch/x.js", "src/x.js");
    const { outcomes, places } = await check(repo);
    assert.deepEqual(outcomes, ["failed", "failed", "passed", "passed"]);
    assert.deepEqual(places, ["src/x.js:1", "src/x.js:2"]);
  });

  it("takes a file that leaves a generated folder for a new one", async () => {
    const repo = Repo.with(JUDGED, { ".gitattributes": "gen/* linguist-generated\n", "gen/x.js": FAULTS });
    repo.git("mv", "gen/x.js", "x.js");
    assert.deepEqual((await check(repo, FROM_HEAD)).places, ["x.js:2"]);
  });

  it("adds no lines when a folder moves together with its rules", async () => {
    const repo = Repo.with("", { "api/.kanzaki/rules.md": PATTERN, "api/x.js": FAULTS });
    repo.git("mv", "api", "service");
    assert.equal((await check(repo)).code, 0);
  });

  it("takes a file that leaves an ignored folder for a new one, and sends none of its old lines", async () => {
    const kept = FAULTS + filler(30);
    const repo = Repo.with(PATTERN + JUDGED, { ".kanzaki/ignore": "private/\n", "private/x.js": `Jane Doe\n${kept}` });
    assert.deepEqual((await check(repo.stage({ "private/x.js": null, "x.js": kept }))).places, ["x.js:1", "x.js:2"]);
    assert.doesNotMatch(model.sent, /Jane/);
  });

  it("does not pass a file whose fault the model filed under no rule", async () => {
    const findings = [{ path: "a.js", line: 1, quote: "x", reason: "It is unsafe." }];
    model.on("verdicts", ({ verdicts }) => ({ verdicts: [...verdicts, { rule: "security", findings }] }));
    const { code, stdout } = await kanzaki(Repo.with(JUDGED).stage({ "a.js": "x\n" }), ["check"], { env: model.env });
    assert.equal(code, 2);
    assert.match(stdout, /without saying which rule[^]*a\.js, line 1: It is unsafe/);
  });

  function countingAs(tokens: number, answer: unknown) {
    const counted = (stream: string) => stream.replace(/"prompt_tokens":\d+/, `"prompt_tokens":${tokens}`);
    return new Fault((response, events) => response.end(counted(events(JSON.stringify(answer)).join(""))));
  }

  it("takes no prompt for cut that happens to count a round number of tokens", async () => {
    model.script = (answer, { prompt }) =>
      countingAs(512 + Math.ceil((prompt.length - model.requests[0].prompt.length) / 3), answer);
    const result = await check(Repo.with("- [ ] @file No `oops`\n").stage({ "a.js": filler(30) }));
    assert.deepEqual([result.code, result.outcomes], [0, ["passed"]]);
  });

  for (const window of [4096, 3000, 12000]) {
    it(`asks again in smaller requests when a server reads only ${window} tokens`, async () => {
      model.script = (answer, { prompt }) => {
        const tokens = Math.ceil(prompt.length / 3);
        const blind = { verdicts: [{ rule: "R1", findings: [] }] };
        return countingAs(Math.min(tokens, window), tokens > window ? blind : answer);
      };
      const files = Array.from({ length: 15 }, (_, index) => [`f${index}.js`, (index ? "" : "oops\n") + filler(130)]);
      const repo = Repo.with("- [ ] @file No `oops`\n").stage(Object.fromEntries(files));
      const result = await check(repo, [], { KANZAKI_CONCURRENCY: "1", KANZAKI_CONTEXT_TOKENS: "32768" });
      assert.deepEqual([result.places, result.reasons], [["f0.js:1"], ""]);
    });
  }

  it("says that nothing was checked when every file is skipped", async () => {
    const repo = Repo.with("- [ ] @change `one` comes with `two`\n").stage({ "a.docx": randomBytes(100) });
    for (const env of [model.env, {}]) {
      const { code, stdout } = await kanzaki(repo, ["check", "--no-cache"], { env });
      assert.equal(code, 0);
      assert.match(stdout, /Nothing was checked, because every file was skipped[^]*Nothing checked: .* 0 rules passed/);
    }
  });

  it("passes a rule on a skipped file's name only if its heading names that kind", async () => {
    const repo = Repo.with("## Office (*.docx)\n- [ ] @change Names are in lower case\n").stage({ "a.docx": "\0\0" });
    assert.deepEqual((await check(repo)).outcomes, ["passed"]);
    assert.match(model.sent, /"a\.docx": added/);
  });
});
