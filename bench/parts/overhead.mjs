// What Kanzaki itself takes, as multiples of the start of bare Node in the same run.
import { rmSync } from "node:fs";
import { command, median, round } from "../command.mjs";
import { run } from "../yardstick/measure.mjs";
import { startModel } from "../yardstick/model.mjs";
import { createWorkload } from "../yardstick/workload.mjs";

const ROUNDS = 15;
const workload = createWorkload({ name: "fastify", from: "4.26.1", to: "4.26.2" });
const model = await startModel({ instant: true });
const time = async (argv) => (await run(argv, { cwd: workload.dir, home: workload.root, model })).seconds * 1000;

workload.steps["new change"]();
model.planted = workload.planted();
await time(command("kanzaki", "check"));

const commands = {
  "bare Node": [process.execPath, "-e", ""],
  "kanzaki --version": command("kanzaki", "--version"),
  "check, medium, unchanged": command("kanzaki", "check"),
  "check --format sarif": command("kanzaki", "check", "--format", "sarif"),
  "check --preview": command("kanzaki", "check", "--preview"),
  "rules check": command("kanzaki", "rules", "check"),
  "rules for": command("kanzaki", "rules", "for", "fastify.js"),
};
const samples = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
for (let count = 0; count < ROUNDS; count++) {
  for (const [name, argv] of Object.entries(commands)) {
    samples[name].push(await time(argv));
  }
}
model.stop();
rmSync(workload.root, { recursive: true });

const bare = median(samples["bare Node"]);
console.table(
  Object.fromEntries(
    Object.entries(samples).map(([name, ms]) => [
      name,
      { ms: Math.round(median(ms)), "x bare Node": round(median(ms) / bare) },
    ]),
  ),
);
