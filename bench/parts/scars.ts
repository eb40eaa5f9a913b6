// Times a scar from the call to the disk in a 5,000-line file, and a listing of 20,000 files.
import { loadavg } from "node:os";
import { openProject, requireRepository } from "../../src/core/git/repository";
import { addScar } from "../../src/core/scars/actions/add";
import { findScars } from "../../src/core/scars/comments/find";
import { listScars } from "../../src/core/scars/list/list";
import { filler, Repo } from "../../test/support/repo";
import { EXTENSIONS, longFile } from "../long-file";

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function main() {
  const repo = Repo.empty();
  const repository = requireRepository(await openProject(repo.root, { env: repo.env }));
  const rows = {};

  for (const extension of EXTENSIONS) {
    const path = `a.${extension}`;
    repo.write({ [path]: longFile(extension) });
    const adds = [];
    const cpuBefore = process.cpuUsage();
    for (let line = 4502; line > 0; line -= 450) {
      adds.push(await timed(() => addScar(repository, { path, line, kind: "ask" })));
    }
    const { user, system } = process.cpuUsage(cpuBefore);
    const typed = `${repo.read(path)}a`;
    const typing = await timed(() => findScars(path, typed));
    rows[extension] = {
      "first scar": adds[0],
      median: adds.sort((a, b) => a - b)[5],
      slowest: adds.at(-1),
      "mean CPU": Math.round((user + system) / 1000 / adds.length),
      "find after a key": typing,
    };
  }
  console.table(rows);

  repo.write(Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`d${n % 200}/f${n}.js`, filler(100)])));
  repo.git("add", ".");
  console.log(`Listing 20,000 files: ${await timed(() => listScars(repository))} ms`);
  console.log(`Listing one file: ${await timed(() => listScars(repository, ["a.ts"]))} ms`);
  console.log(`Times are in ms. Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
