// What finding context adds to a review, in a repository of 20,000 files, as the change grows.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { command, median, PROBE, round } from "../command.mjs";
import { run } from "../yardstick/measure.mjs";
import { startModel } from "../yardstick/model.mjs";

const FILES = 20_000;
const home = mkdtempSync(join(tmpdir(), "kanzaki-context-"));
const cwd = join(home, "repository");
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });

/** Each file has ten functions, which call those of the next file. */
function writeModule(index, factor) {
  const next = (index + 1) % FILES;
  const functions = Array.from(
    { length: 10 },
    (_, part) =>
      `export function price${index}Part${part}(order: Order): number {\n` +
      `  return next.price${next}Part${part}(order) * ${part === 0 ? factor : 2} + order.total;\n}\n`,
  );
  mkdirSync(join(cwd, `part${index % 200}`), { recursive: true });
  const head = `import * as next from "../part${next % 200}/module${next}";\n`;
  writeFileSync(join(cwd, `part${index % 200}/module${index}.ts`), [head, ...functions].join("\n"));
}

for (let index = 0; index < FILES; index++) {
  writeModule(index, 2);
}
mkdirSync(join(cwd, ".kanzaki"));
writeFileSync(join(cwd, ".kanzaki/rules.md"), "- [ ] @file Prices are right\n");
git("init", "--quiet");
git("add", "--all");
git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Modules");
git("gc", "--quiet");
writeFileSync(join(home, "probe.cjs"), PROBE);

const model = await startModel({ instant: true });
async function measure(...flags) {
  const [node, ...args] = command("kanzaki", "check", "--no-cache", ...flags);
  const runs = [];
  while (runs.length < 5) {
    runs.push(await run([node, "--require", join(home, "probe.cjs"), ...args], { cwd, home, model }));
  }
  return { seconds: median(runs.map(({ seconds }) => seconds)), ...JSON.parse(runs[0].stderr) };
}

const rows = {};
for (const changed of [1, 10, 100]) {
  for (let index = 0; index < changed; index++) {
    writeModule(index * 97, 3);
  }
  git("add", "--all");
  const [whole, alone] = [await measure(), await measure("--changed-files-only")];
  rows[`${changed} changed`] = {
    seconds: round(whole.seconds),
    "of them for context": round(whole.seconds - alone.seconds),
    processes: whole.processes,
  };
}
model.stop();
rmSync(home, { recursive: true });
console.table(rows);
