// `npm run test:agents -- [name...] [--grep text] [--capture]` runs the loop against the real CLIs, which it installs on first use.
// With --capture, it rewrites their payloads in test/fixtures/payloads.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readEdits } from "../../src/core/edit-log/log";
import type { AgentName } from "../support/agent-cli";
import { converse, DRIVERS, projectWithSpace, runLoop } from "../support/agent-loop";
import { DIST, kizu } from "../support/kizu";
import { tempFolder } from "../support/repo";
import { CLAUDE_GATE, GATE } from "./gate";
import { PLACES } from "./places";
import { SCARS } from "./scars";
import { twoAtOnce } from "./together";

const { values, positionals } = parseArgs({
  options: { capture: { type: "boolean" }, grep: { type: "string", default: "" } },
  allowPositionals: true,
});

/** Copilot runs Claude Code's hooks as well as its own, so with both connected it sends each event twice. */
async function loop(name: AgentName) {
  const repo = projectWithSpace();
  await kizu(repo, "init", "--agent", `claude-code,${DRIVERS[name].id}`);
  await runLoop(name, repo);
}

async function exactEdit(name: AgentName) {
  const before = "if (a) {\r\n\told();\r\n}";
  const repo = projectWithSpace().write({ "a.js": before });
  await kizu(repo, "init", "--agent", `claude-code,${DRIVERS[name].id}`);
  await converse(name, repo, [...DRIVERS[name].replace(repo.path("a.js"), "\told();", "\tfresh();"), "Done."]);
  assert.match(repo.read("a.js"), /fresh/);
  assert.deepEqual(
    readEdits(repo.path(".git")).map((edit) => [`${edit.before}`, `${edit.after}`]),
    [[before, repo.read("a.js")]],
  );
}

/** A teammate who has no kizu must still be able to work. */
async function missingKizu(name: AgentName) {
  const repo = projectWithSpace();
  await kizu(repo, "init", "--agent", `claude-code,${DRIVERS[name].id}`, "--scope", "project-shared");
  await converse(name, repo, [DRIVERS[name].create(repo.path("a.js"), "a();\n"), "Done."]);
  repo.read("a.js");
}

async function capture(name: AgentName) {
  const [repo, bin, captured] = [projectWithSpace(), tempFolder(), tempFolder()];
  const script = `tee "${captured}/$(ls "${captured}" | wc -l | xargs printf %02d)" | node "${DIST}/kizu.js" "$@"`;
  writeFileSync(join(bin, "kizu"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  await kizu(repo, "init", "--agent", DRIVERS[name].id, "--scope", "project-shared");
  await runLoop(name, repo, { bin });

  const payloads = readdirSync(captured).map((file) => JSON.parse(readFileSync(join(captured, file), "utf8")));
  const places = { [repo.root]: "/project", [repo.home]: "/home", [DIST]: "/dist", [process.execPath]: "node" };
  const json = Object.entries(places)
    .reduce((text, [from, to]) => text.replaceAll(from, to), JSON.stringify(payloads, null, 2))
    .replaceAll(repo.root.replace(/\W/g, "-"), "-project");
  writeFileSync(join(__dirname, `../fixtures/payloads/${DRIVERS[name].id}.json`), `${json}\n`);
}

async function main() {
  for (const name of (positionals.length > 0 ? positionals : Object.keys(DRIVERS)) as AgentName[]) {
    const all = [
      loop,
      exactEdit,
      missingKizu,
      ...GATE,
      ...(name === "claude" ? CLAUDE_GATE : []),
      ...SCARS,
      ...PLACES,
      twoAtOnce,
    ];
    for (const scenario of values.capture ? [capture] : all.filter((it) => new RegExp(values.grep).test(it.name))) {
      try {
        await scenario(name);
        console.log(`ok      ${name}: ${scenario.name}`);
      } catch (error) {
        console.log(`FAILED  ${name}: ${scenario.name}\n${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}

void main();
