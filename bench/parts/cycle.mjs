// A review-and-fix cycle on each workload, against the recorded baseline.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { command, round } from "../command.mjs";
import { cycle } from "../yardstick/measure.mjs";

const inYardstick = (name) => fileURLToPath(new URL(`../yardstick/${name}`, import.meta.url));
const baseline = JSON.parse(readFileSync(inYardstick("baseline.json"), "utf8"));
const output = execFileSync(process.execPath, [inYardstick("run.mjs"), "--json", "--", ...command("kanzaki", "check")]);

const rows = {};
for (const [name, ours] of Object.entries(JSON.parse(output))) {
  const theirs = baseline[name];
  const column = {
    "Whole cycle, times faster": round(cycle(theirs).seconds / cycle(ours).seconds),
    "Whole cycle, times cheaper": round(cycle(theirs).cost / cycle(ours).cost),
    "New change, times faster": round(theirs["new change"].seconds / ours["new change"].seconds),
    "New change, share of the cost": round(ours["new change"].cost / theirs["new change"].cost),
    "First use, times faster": round(theirs["first use"].seconds / ours["first use"].seconds),
    "First use, share of the cost": round(ours["first use"].cost / theirs["first use"].cost),
    "Unchanged, requests": ours.unchanged.requests,
    "Lines seen, %": ours["new change"].seen * 100,
    "Steps right, of 5": Object.values(ours).filter((step) => step.right).length,
  };
  Object.entries(column).forEach(([figure, value]) => (rows[figure] = { ...rows[figure], [name]: value }));
}
console.log("The model is simulated: these measure what is sent and waited for, not how well a model judges.");
console.table(rows);
