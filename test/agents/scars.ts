// Scars against what a real agent does through its shell.
import assert from "node:assert/strict";
import type { AgentName } from "../support/agent-cli";
import { converse, DRIVERS, projectWithSpace } from "../support/agent-loop";
import { kizu } from "../support/kizu";

async function connected(name: AgentName) {
  const repo = projectWithSpace().commit({ "a.js": "a();\nb();\n" }).write({ "a.js": "a();\nbad();\n" });
  await kizu(repo, "init", "--agent", DRIVERS[name].id);
  return repo;
}

/** It overwrites a reject unread, is told of it, claims to have reverted it, and is held for that. */
async function overwrittenScar(name: AgentName) {
  const repo = await connected(name);
  await kizu(repo, "scar", "add", "a.js:2", "--reject");
  const { shell } = DRIVERS[name];
  const claim = (sent: string) => {
    const [, id, command] = /\(id (\w+)\)[^]*overwritten before you saw it[^]*^(.* scar resolve) /m.exec(sent) ?? [];
    assert.ok(id, "The overwritten scar should be delivered.");
    return shell(`${command} ${id} --answer "Reverted."`);
  };
  const requests = await converse(name, repo, [
    shell(String.raw`printf 'a();\nbad();\n' > a.js`),
    claim,
    "Done.",
    "No.",
  ]);
  assert.match(requests.at(-1)!, /their lines are unchanged/);
  assert.match(await kizu(repo, "scar", "list", "--resolved"), /Answer: Reverted\.\n.*Not reverted/);
}

/** It commits a scar that the user typed, and types one of its own. Only the user's holds it. */
async function typedScars(name: AgentName) {
  const repo = await connected(name);
  repo.write({ "a.js": "// @kizu[ask]: from the user\na();\n" });
  const { shell } = DRIVERS[name];
  const steps = [shell("git commit -qam Work; echo '// @kizu[free]: from the agent' > b.js"), "Done.", "Done."];
  await converse(name, repo, steps);
  const { scars } = JSON.parse(await kizu(repo, "scar", "list", "--json"));
  assert.deepEqual(
    scars.map(({ path, origin }) => `${path} ${origin}`),
    ["a.js user", "b.js agent"],
  );
}

export const SCARS = [overwrittenScar, typedScars];
