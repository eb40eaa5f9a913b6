// In a real VS Code: from the last key of the chord to the scar on disk, and on screen, in a 5,000-line file.
import { execSync } from "node:child_process";
import { once } from "node:events";
import { watch } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEditor, type Editor } from "../../test/editor/support/editor";
import { Repo } from "../../test/support/repo";
import { longFile } from "../long-file";

const SCARS = 7;
const PATHS = ["a.ts", "a.py", "a.md"];

async function timeScar({ page }: Editor, file: string) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.press("k");
  const watcher = watch(file);
  const since = (start: number) => Math.round(Date.now() - start);
  const shown = page.waitForFunction(`document.querySelector(".view-lines").textContent.includes("@kizu")`);
  await sleep(100);

  const start = Date.now();
  const [disk, screen] = await Promise.all([
    once(watcher, "change").then(() => since(start)),
    shown.then(() => since(start)),
    page.keyboard.press("a"),
  ]);
  watcher.close();
  return { disk, screen };
}

async function main(): Promise<void> {
  execSync("npm run --silent package", { cwd: join(__dirname, "../.."), stdio: "ignore" });
  const repo = Repo.empty().commit(Object.fromEntries(PATHS.map((path) => [path, longFile(path.slice(2))])));
  const editor = await startEditor({ folder: repo.root });
  const rows = {};
  // The editor is still starting its extensions, and takes half a second to pass on a key.
  await sleep(10_000);

  for (const path of PATHS) {
    const times = [];
    for (let index = 0; index < SCARS; index++) {
      await editor.openFile(path, 4502 - index * 600);
      // The user reads before pointing.
      await sleep(index === 0 ? 3000 : 500);
      times.push(await timeScar(editor, repo.path(path)));
    }
    const sorted = (to: "disk" | "screen") => times.map((it) => it[to]).sort((a, b) => a - b);
    rows[path] = {
      "first to disk": times[0].disk,
      "median to disk": sorted("disk")[SCARS >> 1],
      "slowest to disk": sorted("disk").at(-1),
      "median to screen": sorted("screen")[SCARS >> 1],
    };
  }
  await editor.close();
  console.table(rows);
  console.log(`Times are in ms. Load average: ${loadavg()[0].toFixed(1)}`);
}

void main();
