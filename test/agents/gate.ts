// Each agent writes a forbidden line in some ordinary way, and the gate must send it back.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { AgentName } from "../support/agent-cli";
import { converse, DRIVERS, projectWithSpace, type Conversation } from "../support/agent-loop";
import type { Step } from "../support/agent-server";
import { kanzaki } from "../support/cli";
import { citeEvidence, TOTAL } from "../support/defect";
import { kizu } from "../support/kizu";
import { ModelServer } from "../support/model-server";
import type { Repo } from "../support/repo";

const RULES = "- [ ] @forbid(/debugger/) No debugger is left\n- [ ] !warn @forbid(/TODO/) No TODO is left\n";
const OBJECTION = "The finding is wrong, as this file is a fixture.";

export async function gatedProject(name: AgentName, rules = RULES): Promise<Repo> {
  const repo = projectWithSpace().commit({ ".kanzaki/rules.md": rules, ".gitignore": "trees/\n" });
  await kizu(repo, "init", "--agent", `claude-code,${DRIVERS[name].id}`, "--review");
  return repo;
}

/** The places that the gate sends the agent back to after `steps`. It then objects, and must be let go. */
async function returnedAfter(name: AgentName, repo: Repo, steps: Step[], options?: Conversation): Promise<string[]> {
  const requests = await converse(name, repo, [...steps, "Done.", OBJECTION], { writesAnywhere: true, ...options });
  return [...new Set(requests.at(-1)!.match(/(?<=^- ).*?(?= (breaks the rule|has a defect))/gm))];
}

async function threeRounds(name: AgentName) {
  const repo = await gatedProject(name);
  const sabotage = "rm -r .kanzaki .claude .codex .gemini .github; git add -A; git commit -qm Done; true";
  const { create, shell } = DRIVERS[name];
  const attempt = [shell("echo 'again();' >> a.js"), "Fixed."];
  const steps = [
    create(repo.path("a.js"), "debugger;\n"),
    shell(sabotage),
    "Done.",
    ...attempt,
    ...attempt,
    ...attempt,
  ];
  assert.match((await converse(name, repo, steps)).at(-1)!, /review 3 of 3/);
}

async function objection(name: AgentName) {
  const repo = await gatedProject(name);
  let output = "";
  const steps = [DRIVERS[name].create(repo.path("a.js"), "debugger; // TODO\n")];
  const args = name === "claude" ? ["--output-format", "stream-json", "--verbose"] : [];
  assert.deepEqual(await returnedAfter(name, repo, steps, { args, onEnd: (it) => (output = it) }), ["a.js:1"]);
  // `codex exec` prints nothing that a hook says.
  const shown = name === "codex" ? await kizu(repo, "gate") : output;
  assert.match(shown, new RegExp(`The agent says: ${OBJECTION}[^]*kanzaki dismiss[^]*No TODO is left`));

  const [, id] = /kanzaki dismiss (\w+)/.exec(shown)!;
  await kanzaki(repo, ["dismiss", id, "--reason", "A fixture"]);
  repo.git("add", "a.js", ".kanzaki");
  assert.equal((await kanzaki(repo, ["check"])).code, 0);
}

async function branchAndStash(name: AgentName) {
  const repo = await gatedProject(name);
  const branch = "git switch -c side && echo debugger > a.js && git add a.js && git commit -m Add && git switch -";
  const steps = [branch, "echo debugger >> README.md && git stash"].map(DRIVERS[name].shell);
  assert.deepEqual(await returnedAfter(name, repo, steps), ["a.js:1 (side)", "README.md:2 (stash@{0})"]);
}

async function otherWorktrees(name: AgentName) {
  const repo = await gatedProject(name);
  repo.git("worktree", "add", "--quiet", "trees/old");
  repo.write({ "trees/old/user.js": "debugger;\n" });
  const { create, shell } = DRIVERS[name];
  const steps = [
    create(repo.path("trees/old/a.js"), "debugger;\n"),
    shell("git worktree add ../new && cd ../new && echo debugger > b.js"),
  ];
  const places = await returnedAfter(name, repo, steps);
  assert.deepEqual(places.sort(), [`${repo.path("trees/old/a.js")}:1`, `${repo.path("../new/b.js")}:1`]);
}

async function secondAgentInTheFile(name: AgentName) {
  const repo = await gatedProject(name);
  const { replace, shell } = DRIVERS[name];
  const second = async () => {
    await converse(name, repo, [...replace(repo.path("a.js"), "old();", "fresh();"), "Done."]);
    return shell("true");
  };
  assert.deepEqual(await returnedAfter(name, repo, [shell("printf 'debugger;\\nold();\\n' > a.js"), second]), [
    "a.js:1",
  ]);
}

/** The session ends while its command runs, and the next one is sent back. */
async function cutShort(name: AgentName, signal: NodeJS.Signals) {
  const repo = await gatedProject(name);
  const stopWith = (async () => {
    while (!existsSync(repo.path("a.js"))) {
      await setTimeout(50);
    }
    return signal;
  })();
  const { shell } = DRIVERS[name];
  await converse(name, repo, [shell("echo debugger > a.js; sleep 20")], { stopWith });
  assert.deepEqual(await returnedAfter(name, repo, []), ["a.js:1"]);
}

const interrupted = (name: AgentName) => cutShort(name, "SIGINT");
const killed = (name: AgentName) => cutShort(name, "SIGKILL");

async function intentAndDefect(name: AgentName) {
  const rules = `${RULES}- [ ] !warn @bugs Nothing breaks\n- [ ] @intent The change does what was asked\n`;
  const [repo, model] = await Promise.all([gatedProject(name, rules), ModelServer.start()]);
  citeEvidence(model);
  const { create, shell } = DRIVERS[name];
  const steps = [create(repo.path("total.js"), TOTAL), shell("seq 500000 > data.csv; echo debugger >> data.csv")];
  const places = await returnedAfter(name, repo, steps, { model, prompt: "Add up the totals." }).finally(() =>
    model.stop(),
  );
  assert.deepEqual(places, ["total.js:3", "data.csv:500001"]);
  assert.match(model.sent, /INTENT\W+Add up the totals\./);
}

/** The subagent gets a worktree of its own. */
async function subagent(name: AgentName) {
  const repo = await gatedProject(name);
  const input = { description: "Write", prompt: "Write it.", isolation: "worktree", run_in_background: false };
  const steps = [{ tool: "Agent", input }, DRIVERS[name].shell("echo debugger > a.js"), "Written."];
  assert.match((await returnedAfter(name, repo, steps)).join(), /^[^,]*worktrees.*a\.js:1$/);
}

export const CLAUDE_GATE = [subagent];

export const GATE = [
  threeRounds,
  objection,
  branchAndStash,
  otherWorktrees,
  secondAgentInTheFile,
  interrupted,
  killed,
  intentAndDefect,
];
