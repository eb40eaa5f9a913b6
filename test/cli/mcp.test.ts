import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { KANZAKI, kanzaki } from "../support/cli";
import { citeEvidence, RATE_LINE, stagedDefect, withEvidence } from "../support/defect";
import { playAgent } from "../support/delegate";
import { useModel, type ModelServer } from "../support/model-server";
import { filler, Repo } from "../support/repo";

describe("kanzaki mcp", () => {
  let model: ModelServer;
  let repo: Repo;
  let client: Client;
  let pages: string[];
  useModel((server) => (model = server));
  beforeEach(() => {
    repo = Repo.with("## Code (*.js)\n- [ ] No `oops`\n- [ ] No `slow`\n").write({ "a.js": "fine\noops\n" });
  });
  afterEach(() => client.close());

  async function connect(env = {}, name = "test") {
    client = new Client({ name, version: "1" });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [KANZAKI, "mcp"],
        cwd: repo.root,
        env: { ...repo.env, ...env } as any,
      }),
    );
  }
  const call = (name: string, input = {}): Promise<any> => client.callTool({ name, arguments: input });

  async function delegate(alter?: (answer: any, work: string) => unknown, input = {}) {
    const played = await playAgent(call, alter, input);
    pages = played.pages;
    return played.result;
  }

  it("lists its tools, and gives the rules for a file before it is written", async () => {
    await connect();
    assert.deepEqual(
      (await client.listTools()).tools.map(({ name }) => name),
      ["get_rules", "review", "delegate_review", "submit_verdicts"],
    );
    assert.match((await call("get_rules", { path: "src/new.js" })).content[0].text, /No `oops`[^]*No `slow`/);
  });

  it("reviews with the user's model, to the same result as the command line", async () => {
    await connect(model.env);
    const { structuredContent } = await call("review");
    const { stdout } = await kanzaki(repo, ["check", "--working-tree", "--format", "json"], { env: model.env });
    assert.equal(structuredContent.findings.length, 1);
    assert.deepEqual({ ...structuredContent, usage: null }, { ...JSON.parse(stdout), usage: null });
  });

  it("anchors what the agent hands back", async () => {
    await connect();
    const { conclusion, findings } = await delegate((answer) =>
      JSON.parse(JSON.stringify(answer).replace('"line":2', '"line":9')),
    );
    assert.deepEqual([conclusion, findings.map(({ path, line }) => `${path}:${line}`)], ["failed", ["a.js:2"]]);
  });

  it("does not pass a rule that the agent leaves out", async () => {
    await connect();
    const { conclusion } = await delegate((answer) => (answer.verdicts ? { verdicts: [] } : answer));
    assert.equal(conclusion, "incomplete");
  });

  it("never lets the agent's own verdicts stand in for a later review", async () => {
    await connect();
    const approve = (answer: any) =>
      answer.verdicts ? { verdicts: answer.verdicts.map(({ rule }) => ({ rule, findings: [] })) } : answer;
    assert.equal((await delegate(approve)).conclusion, "passed");

    assert.equal((await kanzaki(repo, ["check", "--working-tree"])).code, 2);
    assert.equal((await kanzaki(repo, ["check", "--working-tree"], { env: model.env })).code, 1);
  });

  it("refuses a stale reply, a file outside the repository and an unclear source, and goes on serving", async () => {
    await connect();
    await call("delegate_review");
    assert.equal((await call("submit_verdicts", { work: 7, reply: {} })).isError, true);
    assert.equal((await call("delegate_review", { files: [`${repo.home}/.gitconfig`] })).isError, true);
    assert.equal((await call("review", { range: "HEAD..HEAD", files: ["a.js"] })).isError, true);
    assert.equal((await call("review", { staged: true })).isError, true);
    assert.equal((await delegate()).conclusion, "failed");
  });

  for (const [name, limit] of Object.entries({ "Visual Studio Code": 8000, "codex-mcp-client": 30_000 })) {
    it(`hands out every line in pages that ${name} reads whole`, async () => {
      const long = `// ${"語😀 ".repeat(1200)}\n`;
      repo.write({ "a.js": `${filler(900)}${long}${filler(500, "more")}oops\n` });
      await connect({}, name);
      let read = "";
      const { findings } = await delegate((answer, work) => ((read += work), answer));

      const largest = Math.max(...pages.map((page) => Buffer.byteLength(page)));
      assert.ok(largest <= limit && largest > limit / 2, `${largest} bytes`);
      assert.ok(pages.every((page) => page.isWellFormed()));
      assert.ok([long, "line900 ", "more500 "].every((line) => read.includes(line)));
      assert.equal(findings[0].line, 1402);
    });
  }

  it("counts no reply from an agent that has not read to the end", async () => {
    repo = Repo.with("- [ ] @file No `oops`\n").write({ "a.js": `${filler(1400)}oops\n` });
    await connect();
    const reply = { verdicts: [{ rule: "R1", findings: [] }] };
    const work = Number(/with work (\d+)/.exec((await call("delegate_review")).content[0].text)![1]);
    assert.equal((await call("submit_verdicts", { work: 1, reply })).isError, true);

    const early = await call("submit_verdicts", { work, reply });
    assert.match(early.content[0].text, /1401.oops/);
    assert.equal((await call("submit_verdicts", { work, reply })).isError, true);
    assert.equal((await delegate()).conclusion, "failed");
  });

  it("hunts with the user's model, with no rules file, and passes on the intent", async () => {
    repo = stagedDefect();
    citeEvidence(model);
    await connect(model.env);
    const { findings, minor } = (await call("review", { bugs: true, intent: "Add up the basket" })).structuredContent;
    assert.deepEqual(
      [findings[0].title, findings[0].evidence[0].path, minor.length],
      ["Dollars are read as cents", "rate.js", 1],
    );
    assert.match(model.asked("suspicions")[0].prompt, /Add up the basket/);
  });

  /** Delegates a hunt and a rule, and asks for notes.txt in each first reply. Returns all the work too. */
  async function delegateWithLookups(env = {}) {
    repo = stagedDefect("- [ ] @file No `total`\n");
    await connect(env);
    const works: string[] = [];
    const lookups = [{ rule: "R1", for: "total.js", kind: "file", target: "notes.txt" }];
    const result = await delegate(
      (answer, work) => {
        works.push(work);
        if (answer.suspicions) return { suspicions: answer.suspicions.map((it) => ({ ...it, lookups })) };
        const mustAsk = answer.verdicts && !work.includes("notes.txt");
        return mustAsk ? { verdicts: [{ rule: "R1", findings: [] }], lookups } : withEvidence(answer);
      },
      { bugs: true, intent: "Add up the basket" },
    );
    return { result, works };
  }

  it("delegates the hunt, and answers the agent's lookups", async () => {
    const { result, works } = await delegateWithLookups();
    assert.deepEqual(
      result.findings.map(({ line, title }) => [line, title]),
      [
        [2, null],
        [3, "Dollars are read as cents"],
      ],
    );
    assert.equal(works.filter((work) => work.includes("Totals are in dollars.")).length, 2);
    assert.match(works.join(), /Add up the basket/);
  });

  it("shows neither the agent nor the model another file when held to the changed files", async () => {
    const { works } = await delegateWithLookups({ ...model.env, KANZAKI_CHANGED_FILES_ONLY: "1" });
    await call("review", { bugs: true });
    for (const sent of [works.join(), model.sent]) {
      assert.deepEqual(
        ["// BUG", RATE_LINE, "Totals are in dollars."].map((it) => sent.includes(it)),
        [true, false, false],
      );
    }
  });
});
