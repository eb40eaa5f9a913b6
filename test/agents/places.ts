// An agent is connected once, and then started somewhere else in the project.
import assert from "node:assert/strict";
import type { AgentName } from "../support/agent-cli";
import { converse, DRIVERS, projectWithSpace } from "../support/agent-loop";
import { kizu } from "../support/kizu";
import { Repo } from "../support/repo";

function project(): Repo {
  return projectWithSpace().commit({
    ".kanzaki/rules.md": "- [ ] @forbid(/debugger/) No debugger is left\n",
    "pkg/index.js": "",
  });
}

/** The gate holds it once, so exactly one set of hooks acted. */
async function expectGate(name: AgentName, worktree: Repo, folder: string) {
  const start = new Repo(worktree.path(folder), worktree.home);
  const { create, shell } = DRIVERS[name];
  const steps = [create(start.path("a.js"), "debugger;\n"), "Done.", shell("rm a.js"), "Removed."];
  const requests = await converse(name, start, steps);
  assert.match(requests[2], /No debugger is left/);
  assert.doesNotMatch(requests[3], /review 2 of/);
}

async function connect(name: AgentName, repo: Repo, scope = "project-local") {
  await kizu(repo, "init", "--agent", DRIVERS[name].id, "--scope", scope, "--review");
}

async function inSubfolder(name: AgentName) {
  for (const scope of ["project-local", "project-shared"]) {
    const main = project();
    await connect(name, main, scope);
    await expectGate(name, main, "pkg");
  }
}

async function inNewWorktrees(name: AgentName) {
  const main = project();
  await connect(name, main);
  await Promise.all([expectGate(name, main.addWorktree("one"), ""), expectGate(name, main.addWorktree("two"), "pkg")]);
}

async function connectedInWorktree(name: AgentName) {
  const main = project();
  const linked = main.addWorktree("one");
  await connect(name, linked);
  await expectGate(name, linked, "");
  main.git("worktree", "remove", "--force", linked.root);
  await expectGate(name, main, "");
}

export const PLACES = [inSubfolder, inNewWorktrees, connectedInWorktree];
