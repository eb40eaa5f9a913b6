// Builds, runs the stages of the test suite, and ends with one line of totals.
// Usage: npm test -- [unit] [integration] [host] [ui] [part of a file's path]... [--grep <pattern>]
import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { runStage } from "../test/editor/runner/run-stage.mjs";
import { selectStages } from "../test/editor/runner/stages.mjs";

const { values, positionals } = parseArgs({
  options: { grep: { type: "string", short: "g" } },
  allowPositionals: true,
});
const totals = { passed: 0, failed: 0, skipped: 0 };
const problems = [];

function succeeds(script) {
  const { status } = spawnSync(`npm run --silent ${script}`, { shell: true, stdio: "inherit" });
  if (status !== 0) problems.push(`\`npm run ${script}\` failed.`);
  return status === 0;
}

async function run(stage) {
  console.log(`\n=== ${stage.name}: ${stage.description}`);
  if (stage.needs && !succeeds(stage.needs)) return;

  const result = await runStage(stage, values.grep);
  for (const outcome of Object.keys(totals)) totals[outcome] += result[outcome];
  if (result.problem) problems.push(`The ${stage.name} stage ${result.problem}.`);
  console.log(`=== ${stage.name} took ${result.seconds} s`);
}

if (succeeds("build")) {
  for (const stage of selectStages(positionals)) await run(stage);
}
if (totals.passed + totals.failed + problems.length === 0) problems.push("No test matches the filter.");

const failed = totals.failed + problems.length;
console.log();
for (const problem of problems) console.log(problem);
if (totals.skipped > 0) console.log(`${totals.skipped} skipped`);
console.log(`${totals.passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
