// The live view in a real VS Code, on 20,000 files: from the editor's watcher event to the screen, and from key to scar.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { manyFiles } from "../../test/core/watch/watching";
import { startEditor, type Editor } from "../../test/editor/support/editor";
import { eventually } from "../../test/editor/support/eventually";
import { LIVE_EDITOR, LiveView } from "../../test/editor/support/live-view";
import { Repo } from "../../test/support/repo";
import { idleCost } from "../idle";
import { longFile } from "../long-file";

const RUNS = 11;
const GOAL_MS = 100;
const REST_MS = 1500;
const project = join(__dirname, "../..");
const linesOf = (path: string) => readFileSync(join(project, path), "utf8").split("\n");
const unlikeTheLast = (run: number) => linesOf(run % 2 ? "src/core/live/live.ts" : "src/core/scars/source.ts");
/** Two of them are unlike each other and in different languages, since that is what makes a change of file costly. */
const sources: Record<string, string[]> = {
  "a.ts": linesOf("src/core/watch/watch.ts"),
  "b.py": longFile("py").split("\n").slice(0, 200),
  "long.json": linesOf("package.json"),
  "prose.md": linesOf("docs/watch.md"),
  "short.txt": ["a"],
  "long.ts": longFile("ts").split("\n"),
  ...Object.fromEntries(Array.from({ length: RUNS }, (_, run) => [`fresh${run}.ts`, unlikeTheLast(run)])),
};

const repo = Repo.empty();
const textOf = (path: string) => `${sources[path].join("\n")}\n`;
let edits = 0;

/** When the first frame that has `text` inside the editor's viewport has been painted. */
function shownAt({ page }: Editor, text: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const isInView = () => {
      const editor = document.querySelector('${LIVE_EDITOR}');
      const line = [...(editor?.querySelectorAll(".view-line") ?? [])].find((it) => it.textContent.includes("${text}"));
      const [inner, outer] = [line, line && editor].map((it) => it?.getBoundingClientRect());
      return line && inner.top >= outer.top && inner.bottom <= outer.bottom;
    };
    // The editor draws in a frame's callback, so a task that is posted then runs once that frame is painted.
    const { port1, port2 } = new MessageChannel();
    const check = () => {
      const time = Date.now();
      if (isInView()) {
        observer.disconnect();
        resolve(time);
      }
    };
    port1.onmessage = check;
    // Asking for every frame would take the processor from what is being timed.
    const observer = new MutationObserver(() => port2.postMessage(0));
    observer.observe(document.querySelector(".part.editor"), { childList: true, subtree: true, attributes: true });
  })`);
}

/** The editor's watcher runs in a server, whose event reaches the page by its socket before any extension has it. */
function eventAt({ page }: Editor, path: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => (window.awaited = { name: "/${path}", resolve }))`);
}

const NOTE_EVENTS = `window.WebSocket = class extends WebSocket {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", async ({ data }) => {
      const time = Date.now();
      const { awaited } = window;
      if (awaited && (await new Blob([data]).text()).includes(awaited.name)) awaited.resolve(time);
    });
  }
}`;

async function timeWrite(editor: Editor, path: string) {
  const word = `edit${++edits}_`;
  // In a new file, the view goes to the first line.
  const line = path in sources ? (edits * 67) % sources[path].length : 0;
  (sources[path] ??= unlikeTheLast(edits)).splice(line, 0, `${path.endsWith(".py") ? "#" : "//"} ${word}`);
  await sleep(REST_MS);
  // Only now, or a late message about the last write would pass for this one's event.
  const times = Promise.all([eventAt(editor, path), shownAt(editor, word)]);
  await editor.page.evaluate("0");
  const written = Date.now();
  repo.write({ [path]: textOf(path) });
  const [event, shown] = await times;
  return { fromEvent: shown - event, fromWrite: shown - written };
}

async function timeScar(editor: Editor, view: LiveView): Promise<number> {
  await timeWrite(editor, "long.ts");
  await sleep(REST_MS);
  const hasScar = () => readFileSync(repo.path("long.ts"), "utf8").includes("@kizu");
  const pressed = Date.now();
  await view.press("a");
  await eventually(() => assert.ok(hasScar()));
  const written = statSync(repo.path("long.ts")).ctimeMs;
  await view.press("u");
  await eventually(() => assert.ok(!hasScar()));
  await sleep(REST_MS);
  return Math.round(written - pressed);
}

async function repeat<Result>(measure: (run: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < RUNS) results.push(await measure(results.length));
  return results;
}

function spread(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  return { first: times[0], median: sorted[RUNS >> 1], slowest: sorted.at(-1) };
}

function againstGoal(times: number[]) {
  return { ...spread(times), [`over ${GOAL_MS}, of ${RUNS}`]: times.filter((time) => time > GOAL_MS).length };
}

async function main(): Promise<void> {
  execSync("npm run --silent package", { cwd: project, stdio: "ignore" });
  repo.write(manyFiles(20_000, (index) => `src${index % 200}/${index}.txt`));
  repo.write(Object.fromEntries(Object.keys(sources).map((path) => [path, textOf(path)])));
  repo.git("config", "gc.auto", "0");
  repo.git("add", ".");
  repo.git("commit", "--quiet", "--message", "Start");

  const editor = await startEditor({ folder: repo.root });
  const view = new LiveView(editor);
  const rows = {};
  try {
    await editor.page.addInitScript(NOTE_EVENTS);
    await editor.page.reload();
    await editor.page.locator(".explorer-folders-view").waitFor();
    // The editor is still starting its extensions.
    await sleep(10_000);
    await view.start();
    // The file whose write is timed, and the one to show before it.
    const cases: Record<string, (run: number) => [path: string, from?: string]> = {
      "the file that is shown": () => ["a.ts"],
      "another file": (run) => [run % 2 ? "a.ts" : "b.py"],
      "another file, at its first change": (run) => [`fresh${run}.ts`],
      "a new file": (run) => [`new${run}.ts`],
      "a long file, far below the end of a short one": () => ["long.json", "short.txt"],
      "another file, of 5,000 lines": (run) => ["long.ts", ["a.ts", "b.py", "prose.md"][run % 3]],
      "the file that is shown, of 5,000 lines": () => ["long.ts"],
    };
    for (const [name, pathsOf] of Object.entries(cases)) {
      const times = await repeat(async (run) => {
        const [path, from] = pathsOf(run);
        if (from) await timeWrite(editor, from);
        return timeWrite(editor, path);
      });
      rows[`Event to screen: ${name}`] = againstGoal(times.map(({ fromEvent }) => fromEvent));
      rows[`Write to screen: ${name}`] = spread(times.map(({ fromWrite }) => fromWrite));
    }
    // No key has been pressed for minutes, so the first is that of a user who has only watched.
    rows["Key to scar on disk, 5,000 lines"] = againstGoal(await repeat(() => timeScar(editor, view)));
    if (process.platform === "linux") {
      const [{ pid }] = JSON.parse(repo.read(".git/kanzaki/watch/state.json")).watchers;
      console.log(`The extension host, idle: ${await idleCost(pid)}.`);
      await editor.runCommand("Kanzaki: Stop Watching");
      console.log(`The same, not watching: ${await idleCost(pid)}.`);
    }
  } finally {
    await editor.close();
  }
  console.table(rows);
  console.log(`Times are in ms. Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
