// `npm run test:local-model` runs Kanzaki against real servers with real weights. Add `-- --grep Ollama` for a part.
// The model is tiny and judges badly, so these tests assert only what must hold with any model.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { proposeFixes } from "../../src/core/fix/fix-all";
import { connect } from "../../src/core/models/connect";
import { resolveEndpoint } from "../../src/core/models/endpoint";
import { endsInRepetition } from "../../src/core/models/local/repetition";
import { loadSetup } from "../../src/core/setup/setup";
import { kanzaki } from "../support/cli";
import { stagedDefect } from "../support/defect";
import { Repo } from "../support/repo";
import { reviewOf } from "../support/review";
import { startRecorder } from "./recorder";
import { startLlamaCpp, startOllama, WINDOW, type LocalServer } from "./start-server";

const RULE = "- [ ] @file No `debugger`\n";
const FAULTY = { "a.js": "debugger;\n" };

for (const [name, start] of Object.entries({ Ollama: startOllama, "llama.cpp": startLlamaCpp })) {
  describe(name, () => {
    let server: LocalServer;
    let recorder: Awaited<ReturnType<typeof startRecorder>>;

    before(async () => void (server = await start()));
    after(() => server?.stop());
    beforeEach(async () => void (recorder = await startRecorder(server.url)));
    afterEach(function () {
      recorder.stop();
      if (process.env.TEST_MODEL_LOG) {
        const entry = { test: this.currentTest!.fullTitle(), exchanges: recorder.exchanges };
        appendFileSync(process.env.TEST_MODEL_LOG, `${JSON.stringify(entry)}\n`);
      }
    });

    /** Neither the model nor the window is named. The long timeout is for a busy machine. */
    const env = () => ({ KANZAKI_BASE_URL: recorder.url, KANZAKI_TIMEOUT: "3600" });
    const run = (repo: Repo, ...args: string[]) => kanzaki(repo, args, { env: env() });
    const check = async (repo: Repo, ...args: string[]) =>
      JSON.parse((await run(repo, "check", "--format", "json", ...args)).stdout);
    /** Ollama refuses an effort for a model that cannot think. The request is then made again without it. */
    const asked = (task?: string) =>
      recorder.exchanges.filter((it) => it.task && it.task === (task ?? it.task) && !/support thinking/.test(it.text));

    /** The server accepted every request, these tasks among them, and no reply could have left the window. */
    function assertAnswered(...tasks: string[]) {
      tasks.forEach((task) => assert.ok(asked(task).length > 0, `No request for ${task}.`));
      for (const { task, status, body, finish, usage, text } of asked()) {
        assert.deepEqual([task, status, body.temperature], [task, 200, 0]);
        if (!finish && endsInRepetition(text)) continue;
        assert.match(finish ?? "", /^(stop|length)$/, task);
        assert.ok(
          usage!.prompt_tokens + body.max_tokens <= WINDOW,
          `${task}: ${usage!.prompt_tokens} + ${body.max_tokens}`,
        );
        if (finish === "stop") {
          assert.deepEqual(
            Object.keys(JSON.parse(text)).sort(),
            body.response_format.json_schema.schema.required.sort(),
          );
        }
      }
    }

    /** The replies of a task that the model ended itself. */
    const wholeReplies = (task: string) =>
      asked(task).flatMap(({ finish, text }) => (finish === "stop" ? [JSON.parse(text)] : []));

    it("logs in with the address alone, and shows the server's model and window", async () => {
      const { code, stdout } = await kanzaki(Repo.empty(), ["login", "--base-url", recorder.url]);
      assert.equal(code, 0);
      assert.match(stdout, new RegExp(`Model +smol:latest [^]*Window +${WINDOW} tokens +the server`));
    });

    it("ends status --test, and passes it only if the model found the fault", async () => {
      const { code, stdout } = await run(Repo.empty(), "status", "--test");
      assertAnswered("verdicts");
      assert.match(stdout, code === 0 ? /can review/ : /misjudged|stopped before it had answered/);
      assert.ok(code === 1 || /debugger/.test(JSON.stringify(wholeReplies("verdicts"))));
    });

    /** The schema leaves any model no choice but to write `value`. */
    function forceReply(value: object, contextTokens: number) {
      const endpoint = resolveEndpoint({ baseUrl: server.url, model: "smol", contextTokens: "2000" }, {})!;
      const schema = { name: "forced", json: { type: "object", properties: { value }, required: ["value"] } };
      const call = { signal: new AbortController().signal, onActivity() {} };
      return connect({ ...endpoint, contextTokens }, new Repo().env).ask({ system: "Go.", user: "Go.", schema }, call);
    }

    it("stops a model that would never stop", async () => {
      const { stoppedBy, outputTokens } = await forceReply({ type: "array", items: { const: 1 }, minItems: 500 }, 64);
      assert.deepEqual([stoppedBy, outputTokens <= 64], ["length", true]);
    });

    it("blames the model, and not the network, for a reply that repeats one token", async () => {
      assert.ok((await forceReply({ const: "7".repeat(200) }, 96)).stoppedBy);
    });

    it("reviews with a lookup, and passes only on a whole verdict", async () => {
      const lookups = [{ rule: "R1", for: "a.js", kind: "file", target: "notes.txt" }];
      recorder.firstReplies.set("verdicts", () => ({ verdicts: [{ rule: "R1", findings: [] }], lookups }));
      const { conclusion } = await check(Repo.with(RULE, { "notes.txt": "Never pause.\n" }).stage(FAULTY));

      assertAnswered("verdicts");
      assert.match(JSON.stringify(asked("verdicts")[0].body), /Never pause/);
      const verdicts = wholeReplies("verdicts").flatMap((it) => it.verdicts);
      assert.ok(conclusion !== "passed" || verdicts.some(({ rule }) => /R1/i.test(rule)));
    });

    it("makes no request at all for an unchanged review", async () => {
      recorder.firstReplies.set("verdicts", (answer) => answer);
      const repo = Repo.with(RULE).stage({ "a.js": "run();\n" });
      await check(repo);
      recorder.exchanges.length = 0;
      assert.deepEqual([(await check(repo)).conclusion, recorder.exchanges], ["passed", []]);
    });

    it("hunts for bugs, and passes only on a whole reply", async () => {
      const { conclusion } = await check(Repo.empty().stage({ "a.js": "let x = 1 / 0;\n" }), "--bugs");
      assertAnswered("suspicions");
      assert.ok(conclusion !== "passed" || wholeReplies("suspicions").length > 0);
    });

    it("verifies a suspicion, and drops it only on a whole reply", async () => {
      recorder.firstReplies.set("suspicions", ({ suspicions }) => ({ suspicions: suspicions.slice(0, 1) }));
      const { conclusion } = await check(stagedDefect(), "--bugs");
      assertAnswered("assessments");
      assert.ok(conclusion !== "passed" || wholeReplies("assessments").some((it) => it.assessments.length > 0));
    });

    it("fixes a finding, or says why not", async () => {
      const repo = Repo.with("- [ ] @forbid(/debugger/) No debugger\n").stage(FAULTY);
      const [finding] = (await reviewOf(repo)).findings;
      const setup = await loadSetup(repo.root, { env: { ...repo.env, ...env() } });
      const read = async (path: string) => repo.read(path);
      const { files, unfixed } = await proposeFixes({ ...setup, model: setup.model!, findings: [finding], read });
      assert.equal(files.length + unfixed.length, 1);
      assert.doesNotMatch(JSON.stringify(files.map(({ edits }) => edits)), /debugger/);
      assertAnswered("fix");
    });

    it("tests a rule, and calls it right only on a whole reply", async () => {
      const { code, stdout } = await run(
        Repo.with(`${RULE}\n  \`\`\`js bad\n  debugger;\n  \`\`\`\n`),
        "rules",
        "test",
      );
      assertAnswered("verdicts");
      assert.match(stdout, /1 example: /);
      assert.ok(code !== 0 || wholeReplies("verdicts").some((it) => it.verdicts.some((v) => v.findings.length > 0)));
    });

    it("learns, and writes nothing unasked", async () => {
      const repo = Repo.with(RULE);
      const { stdout, stderr } = await run(repo, "learn", "-g", "No alert calls");
      assertAnswered("guidelines");
      assert.match(
        stdout + stderr,
        /Nothing was written|Nothing to propose|stopped before it had answered|not the JSON/,
      );
      assert.equal(repo.read(".kanzaki/rules.md"), RULE);
    });

    it("notices an overflow", async () => {
      // This model takes a token for each digit, which is three times what Kanzaki expects.
      const digits = `${"1234567890".repeat(6)}\n`.repeat(52);
      const { conclusion, rules } = await check(Repo.with(RULE).stage({ "a.txt": digits }));

      const [first] = asked();
      assert.ok(first.status === 400 || first.usage!.prompt_tokens > WINDOW - 5, JSON.stringify(first.usage));
      assert.equal(conclusion, "incomplete");
      assert.match(JSON.stringify(rules[0].unchecked), /window/);
    });
  });
}
