// How time, memory and git processes grow from the large workload to ten copies of it. The model answers at once.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { command, PROBE, round } from "../command.mjs";
import { run } from "../yardstick/measure.mjs";
import { startModel } from "../yardstick/model.mjs";
import { createWorkload } from "../yardstick/workload.mjs";

/** Stages `copies` of the change, each in a folder of its own and each file unlike its twins. */
function multiply({ dir }, copies) {
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: dir,
      encoding: "utf8",
    });
  const trees = [git("rev-parse", "HEAD^{tree}").trim(), git("write-tree").trim()];
  for (const [side, tree] of trees.entries()) {
    git("read-tree", "--empty");
    for (let copy = 0; copy < copies; copy++) {
      git("read-tree", `--prefix=copy${copy}/`, tree);
    }
    if (side === 0) {
      git("commit", "--quiet", "--message", "Copies");
      continue;
    }
    const changed = git("diff", "--cached", "--name-only", "--diff-filter=AM").trim().split("\n");
    git("checkout-index", "--", ...changed);
    changed.forEach((path) => writeFileSync(join(dir, path), `${readFileSync(join(dir, path))}// ${path}\n`));
    git("add", "--force", "--", ...changed);
  }
}

const model = await startModel({ instant: true });
const rows = {};
for (const copies of [1, 10]) {
  const workload = createWorkload({ name: "eslint", from: "8.40.0", to: "8.57.0" });
  workload.steps["new change"]();
  multiply(workload, copies);
  const probe = join(workload.root, "probe.cjs");
  writeFileSync(probe, PROBE);

  const [node, ...args] = command("kanzaki", "check", "--max-bytes", "100000000");
  for (const step of ["new", "unchanged"]) {
    model.requests = [];
    const { seconds, stderr, code } = await run([node, "--require", probe, ...args], {
      cwd: workload.dir,
      home: workload.root,
      model,
    });
    rows[`${copies}x large, ${step}`] = {
      seconds: round(seconds),
      ...JSON.parse(stderr),
      requests: model.requests.length,
      code,
    };
  }
  rmSync(workload.root, { recursive: true });
}
model.stop();
console.table(rows);
