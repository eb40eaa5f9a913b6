import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runProcessGroup } from "./process-group.mjs";

const deadlineSeconds = Number(process.env.TEST_DEADLINE_SECONDS ?? 900);

/** Runs a stage in a temp folder of its own. `problem` says what went wrong apart from failing tests. */
export async function runStage({ args, files }, grep) {
  if (files.length === 0) return { passed: 0, failed: 0, skipped: 0, seconds: 0, problem: "has no test files" };

  const started = Date.now();
  const temp = realpathSync(mkdtempSync(join(tmpdir(), "kanzaki-")));
  process.once("exit", () => rmSync(temp, { recursive: true, force: true, maxRetries: 5 }));

  const tallyFile = join(temp, "tally");
  writeFileSync(tallyFile, "");
  const env = { ...process.env, TMPDIR: temp, TEMP: temp, TMP: temp, TEST_TALLY: tallyFile };
  const exit = await runProcessGroup([...args, ...(grep ? [`--grep=${grep}`] : []), ...files], env, deadlineSeconds);

  const tally = readTally(tallyFile);
  return { ...tally, seconds: Math.round((Date.now() - started) / 1000), problem: problemOf(exit, tally, grep) };
}

function readTally(file) {
  const lines = readFileSync(file, "utf8").split("\n");
  const count = (word) => lines.filter((line) => line === word).length;
  return { passed: count("pass"), failed: count("fail"), skipped: count("pending"), finished: count("end") > 0 };
}

function problemOf({ status, timedOut }, { passed, failed, finished }, grep) {
  if (timedOut) return `was stopped after ${deadlineSeconds} s (TEST_DEADLINE_SECONDS)`;
  if (!finished) return `could not start, or crashed (exit status ${status}); its output is above`;
  if (status !== 0 && failed === 0) return `ended with exit status ${status}; its output is above`;
  if (passed + failed === 0 && !grep) return "ran no tests";
}
