// The live view in a repository of 20,000 files: from a watcher's event to the new state, and what storms cost.
import { execFile } from "node:child_process";
import { readFileSync, watch as watchFolder, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { loadavg } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { median, round } from "../command.mjs";

const require = createRequire(import.meta.url);
const { Watch } = require("../../src/core/watch/watch.ts");
const { Repo, filler, tempFolder } = require("../../test/support/repo.ts");

const FOLDERS = 200;
const RUNS = 21;
const pathOf = (index) => `src${index % FOLDERS}/file${index}.ts`;
const files = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [pathOf(n), `${text}// ${n}\n`]));

const repo = Repo.empty().write({ ...files(20_000, filler(20)), "long.ts": filler(5000), ".gitignore": "out/\n*.o\n" });
repo.git("config", "gc.auto", "0");
repo.git("add", ".");
repo.git("commit", "--quiet", "--message", "Start");
repo.git("switch", "--quiet", "--create", "other");
repo.write(files(2000, filler(21))).git("commit", "--quiet", "--all", "--message", "Change");
repo.git("switch", "--quiet", "main");
// Git reads a file again for as long as it is no older than the index.
await sleep(1100);
repo.git("status");

const trace = join(tempFolder(), "trace");
const run = (program, ...args) => promisify(execFile)(program, args, { cwd: repo.root, env: repo.env });
async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

let watch;
const startMs = await timed(
  async () => (watch = await Watch.start(repo.root, { env: { ...repo.env, GIT_TRACE: trace } })),
);
const shown = (condition) =>
  new Promise((resolve) => {
    const stop = watch.onChange((state) => condition(state) && resolve(stop()));
  });

/** Each run is paired with a plain `git diff` of the whole tree, which is what a view without paths would pay. */
async function latency(write) {
  const [own, plain] = [[], []];
  for (let index = 0; index < RUNS; index++) {
    const [path, text] = write(index);
    repo.write({ [path]: text });
    own.push(
      await timed(() => (watch.report(repo.path(path)), shown(({ position }) => position?.file.after === text))),
    );
    plain.push(await timed(() => run("git", "--no-optional-locks", "diff", "main")));
    await sleep(30);
  }
  return {
    "median ms": round(median(own)),
    "worst ms": round(Math.max(...own)),
    "× git diff": round(median(own) / median(plain)),
  };
}

console.log(`Start: ${round(startMs)} ms. Load average: ${round(loadavg()[0])}.`);
console.table({
  "a file that changed before": await latency((index) => [pathOf(5000), filler(21 + index)]),
  "a file's first change": await latency((index) => [pathOf(6000 + index), filler(21)]),
  "a new file": await latency((index) => [`new${index}.ts`, filler(20)]),
  "a 5,000-line file": await latency((index) => ["long.ts", filler(5001 + index)]),
});

repo.write({ "out/first": "" });
const folders = [...Array.from({ length: FOLDERS }, (_, n) => `src${n}`), "out"].map((name) => repo.path(name));
const watchers = [...folders, ...watch.gitFolders].map((folder) =>
  watchFolder(folder, (_, name) => watch.report(join(folder, name))),
);

/** Another process makes the storm, and real events report it. */
async function storm(...command) {
  writeFileSync(trace, "");
  const stalls = monitorEventLoopDelay();
  stalls.enable();
  const stormMs = await timed(() => run(...command));
  await sleep(1500);
  await watch.catchUp();
  return {
    "storm ms": Math.round(stormMs),
    "git processes": readFileSync(trace, "utf8").split("built-in:").length - 1,
    "longest stall ms": Math.round(stalls.max / 1e6),
    "files shown": watch.state.files.length,
  };
}
const writing = (name) => [
  process.execPath,
  "-e",
  `for (let n = 0; n < 20000; n++) fs.writeFileSync(\`${name}\`, "x")`,
];

console.table({
  idle: await storm(process.execPath, "-e", ""),
  "20,000 writes to an ignored folder": await storm(...writing("out/${n}")),
  "20,000 ignored files among the sources": await storm(...writing(`src\${n % ${FOLDERS}}/\${n}.o`)),
  "a checkout of 2,000 files": await storm("git", "switch", "--quiet", "other"),
});
watchers.forEach((watcher) => watcher.close());
await watch.stop();
