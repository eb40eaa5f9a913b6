// Runs the workflow of `kanzaki init --ci` under act, with no containers, in a network of loopback servers only.
// TEST_CACHE_ACTION names a checkout of actions/cache, to use in place of the stand-in.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { githubWorkflow } from "../../src/core/ci-job/templates";
import { run } from "../support/cli";
import { GitHubServer } from "../support/forges/github-server";
import { Answer, TOKEN } from "../support/forges/loopback-forge";
import { useModel, type ModelServer } from "../support/model-server";
import { isolateNetwork } from "../support/network-namespace";
import { provideProgram } from "../support/provide-program";
import { Repo, tempFolder } from "../support/repo";
import { checkOut, copyOfSource, PROJECT, RELEASE, repoWithRequest } from "./project";

const KEY = "model-key-for-tests";
const CACHE_ACTION = /actions\/cache\/save(@\w+)/.exec(readFileSync(join(PROJECT, "action.yml"), "utf8"))![1];

/** Keeps each entry as a folder of $TEST_CACHE, and restores those that have the prefix. */
function cacheStandIn(): string {
  const action = stringify({
    inputs: { path: {}, key: {}, "restore-keys": {} },
    runs: { using: "node24", main: "a.js" },
  });
  const start = `const { cp, readdir } = require("fs/promises");
    const { TEST_CACHE, INPUT_PATH, INPUT_KEY, "INPUT_RESTORE-KEYS": prefix } = process.env;`;
  return new Repo().write({
    "save/action.yml": action,
    "save/a.js": `${start} cp(INPUT_PATH, TEST_CACHE + "/" + INPUT_KEY, { recursive: true });`,
    "restore/action.yml": action,
    "restore/a.js": `${start} readdir(TEST_CACHE).then((keys) => keys
      .filter((key) => prefix && key.startsWith(prefix))
      .map((key) => cp(TEST_CACHE + "/" + key, INPUT_PATH, { recursive: true })));`,
  }).root;
}

describe("the Action", () => {
  let act: string;
  let source: string;
  let model: ModelServer;
  let forge: GitHubServer;
  let network: Awaited<ReturnType<typeof isolateNetwork>>;
  let cache: string;
  let ran: string;
  let runs = 0;

  before(async () => {
    act = (await provideProgram("act")) ?? assert.fail("These tests need act.");
    // To save time, most runs find the packages in place.
    source = copyOfSource();
    symlinkSync(join(PROJECT, "node_modules"), join(source, "node_modules"));
  });
  useModel((started) => (model = started));
  beforeEach(async () => {
    [cache, ran] = [tempFolder(), join(tempFolder(), "ran")];
    forge = await new GitHubServer(repoWithRequest(ran)).start();
    network = await isolateNetwork(...[model, forge].map(({ url }) => Number(new URL(url).port)));
  });
  afterEach(() => {
    network.stop();
    forge.stop();
    assert.ok(!existsSync(ran));
  });

  async function runWorkflow({ event = "pull_request", from = "acme/shop", args = "", action = source } = {}) {
    const { GITHUB_EVENT_PATH, GITHUB_SERVER_URL, GITHUB_API_URL, GITHUB_REPOSITORY } = forge.env;
    const payload = JSON.parse(readFileSync(GITHUB_EVENT_PATH, "utf8"));
    payload.pull_request.head.repo = { full_name: from };
    const workflow = githubWorkflow(RELEASE).replace("on: pull_request", `on: ${event}`);
    const files = new Repo().write({
      "event.json": JSON.stringify(payload),
      "kanzaki.yml": `${workflow}          args: ${JSON.stringify(args)}\n`,
    });
    const npmConfig = (name: string) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
    const hasSecrets = from === GITHUB_REPOSITORY || event === "pull_request_target";
    const env = {
      GITHUB_SERVER_URL,
      GITHUB_API_URL,
      GITHUB_REPOSITORY,
      GITHUB_RUN_ID: ++runs,
      OPENAI_BASE_URL: model.url,
      TEST_CACHE: cache,
      // The build takes its packages from the downloads of `npm run setup`.
      npm_config_offline: true,
      npm_config_cache: npmConfig("cache"),
      npm_config_registry: npmConfig("registry"),
    };
    const command = [
      ...[act, event, "--eventpath", files.path("event.json"), "--workflows", files.path("kanzaki.yml")],
      ...["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode"],
      ...["--cache-server-addr", "127.0.0.1", "--cache-server-path", join(cache, "server")],
      ...["--local-repository", `${RELEASE.repository}@v${RELEASE.version}=${action}`],
      ...["--local-repository", `actions/cache${CACHE_ACTION}=${process.env.TEST_CACHE_ACTION ?? cacheStandIn()}`],
      ...["--secret", `GITHUB_TOKEN=${TOKEN}`, ...(hasSecrets ? ["--secret", `KANZAKI_API_KEY=${KEY}`] : [])],
      ...Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
    ];
    const checkout = checkOut(forge.repo, event === "pull_request" ? "feature" : "main");
    const { code, stdout, stderr } = await run(checkout, [...network.prefix, ...command], {
      env: { ACT_DISABLE_VERSION_CHECK: "1" },
    });
    return { code, log: stdout + stderr };
  }

  it("fails by the base's rules, and passes from the cache once the findings are waived", async () => {
    const first = await runWorkflow({ action: copyOfSource() });
    const { comments, threads } = await forge.read();
    assert.deepEqual([first.code, comments.length, threads.map(({ line }) => line)], [1, 1, [3, 15]], first.log);
    assert.match(first.log, /Summary - ## Kanzaki: Failed/);
    assert.doesNotMatch(first.log, /::error/);
    assert.equal(model.requests[0].headers.authorization, `Bearer ${KEY}`);

    model.requests = [];
    for (const thread of threads) {
      await forge.reply("writer", thread, "/kanzaki dismiss Meant");
    }
    const second = await runWorkflow();
    assert.deepEqual([second.code, model.requests.length], [0, 0], second.log);
    assert.match((await forge.read()).comments.join(), /Kanzaki: Passed/);
  });

  it("annotates a fork's request, which has no key and may not comment", async () => {
    forge.intercept = ({ method, url }, carryOut) =>
      method === "GET" || url.pathname.endsWith("graphql") ? carryOut() : new Answer(403, { message: "Forbidden" });
    const { code, log } = await runWorkflow({ from: "guest/shop" });
    assert.deepEqual([code, model.requests.length, forge.notes.length], [1, 0, 0], log);
    assert.match(log, /::error title=Not checked::[^]*::error file=a\.js,line=15/);
    assert.match(log, /Summary - ## Kanzaki: Failed/);
  });

  it("reviews a fork's request under pull_request_target, with more flags", async () => {
    const args = "--no-block\n--model *\n";
    const { code, log } = await runWorkflow({ event: "pull_request_target", from: "guest/shop", args });
    assert.deepEqual([code, (await forge.read()).threads.length], [0, 2], log);
    assert.equal(model.requests[0].body.model, "*");
  });
});
