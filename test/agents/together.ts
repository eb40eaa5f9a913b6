// Two agents in two worktrees, each with a scar and the gate.
import assert from "node:assert/strict";
import type { AgentName } from "../support/agent-cli";
import { converse, DRIVERS, projectWithSpace } from "../support/agent-loop";
import type { Reply, Step } from "../support/agent-server";
import { kizu } from "../support/kizu";

const CODE = "one();\ntwo();\n";

/** Resolves the last scar that the agent was told of, with the command that it was given. */
function resolving(name: AgentName, answer: string): (sent: string) => Reply {
  return (sent) => {
    const [, id, command] = /[^]*\[(?:ask|reject)\].*\(id (\w+)\)[^]*?^(.* scar resolve) /m.exec(sent) ?? [];
    assert.ok(command, "The agent should have been told of a scar.");
    return DRIVERS[name].shell(`${command} ${id} --answer "${answer}"`);
  };
}

/** This agent and the next one work at once, in worktrees made after they were connected. Each gets only what is its own. */
export async function twoAtOnce(name: AgentName) {
  const all = Object.keys(DRIVERS) as AgentName[];
  const pair = [name, all[(all.indexOf(name) + 1) % all.length]];
  const main = projectWithSpace().commit({ ".kanzaki/rules.md": "- [ ] @forbid(/debugger/) No debugger is left\n" });
  await kizu(main, "init", "--agent", pair.map((it) => DRIVERS[it].id).join(), "--review");
  const worktrees = pair.map((it) => main.addWorktree(it));

  // Neither goes on until both have written, so their turns overlap.
  const arrivals: (() => void)[] = [];
  const bothWrote = Promise.all(pair.map(() => new Promise<void>((arrive) => arrivals.push(arrive))));
  async function work(agent: AgentName, index: number) {
    const [repo, file, { create, shell }] = [worktrees[index], `${agent}.js`, DRIVERS[agent]];
    const steps: Step[] = [
      create(repo.path(file), CODE),
      async () => {
        await kizu(repo, "scar", "add", `${file}:2`, "--ask", `why, ${agent}?`);
        arrivals[index]();
        await bothWrote;
        return shell(`printf 'one();\\ntwo();\\ndebugger;\\n' > ${file}`);
      },
      resolving(agent, `Says ${agent}.`),
      shell(`git switch -c ${agent}-side && git add ${file} && git commit -m Work && git switch ${agent}`),
      "Done.",
      "The finding is wrong.",
    ];
    const sent = (await converse(agent, repo, steps, { writesAnywhere: true }).finally(arrivals[index])).at(-1)!;
    assert.deepEqual([...new Set(sent.match(/why, \w+\?/g))], [`why, ${agent}?`]);
    assert.deepEqual([...new Set(sent.match(/(?<=^- ).*(?= breaks the rule)/gm))], [`${file}:3 (${agent}-side)`]);
    assert.doesNotMatch(await kizu(repo, "gate"), /not reviewed/i);
  }
  await Promise.all(pair.map(work));

  worktrees.forEach(({ root }) => main.git("worktree", "remove", "--force", root));
  const history = await kizu(main, "scar", "list", "--resolved");
  pair.forEach((agent) => assert.match(history, new RegExp(`Answer: Says ${agent}\\.`)));
}
