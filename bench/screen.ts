// Times what a real VS Code takes to show something.
import { execSync } from "node:child_process";
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEditor, type Editor } from "../test/editor/support/editor";

const RUNS = 11;

/** Packages the extension, runs `measure` in an editor that has it, and prints the times of each case. */
export async function benchEditor(folder: string, measure: (editor: Editor) => Promise<Record<string, number[]>>) {
  execSync("npm run --silent package", { cwd: join(__dirname, ".."), stdio: "ignore" });
  const editor = await startEditor({ folder });
  try {
    // The editor is still starting its extensions.
    await sleep(10_000);
    const cases = Object.entries(await measure(editor));
    console.table(Object.fromEntries(cases.map(([name, times]) => [name, summaryOf(times)])));
    console.log(`Times are in ms. Load average: ${loadavg()[0].toFixed(1)}`);
  } finally {
    await editor.close();
  }
}

export async function repeat(measure: (run: number) => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  while (times.length < RUNS) times.push(await measure(times.length));
  return times;
}

/** The time from `act` until a line with `text` is painted inside the viewport of the editor that has the keyboard. */
export async function timeToScreen({ page }: Editor, text: string, act: () => unknown): Promise<number> {
  // The user reads, and the editor finishes its work from the run before.
  await sleep(1000);
  await page.evaluate(`void (window.painted = new Promise((resolve) => {
    const editor = document.querySelector(".monaco-editor.focused");
    const isInView = (line) => {
      const [inner, outer] = [line, editor].map((it) => it.getBoundingClientRect());
      return inner.top >= outer.top && inner.bottom <= outer.bottom;
    };
    // The editor draws in a frame's callback, so a timer that is set then runs after the paint.
    const observer = new MutationObserver(() => setTimeout(() => {
      if ([...editor.querySelectorAll(".view-line")].some((it) => it.textContent.includes("${text}") && isInView(it))) {
        observer.disconnect();
        resolve(Date.now());
      }
    }));
    observer.observe(editor, { childList: true, subtree: true, attributes: true });
  }))`);
  const start = Date.now();
  await act();
  return (await page.evaluate<number>("window.painted")) - start;
}

function summaryOf(times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  return { first: times[0], median: sorted[sorted.length >> 1], slowest: sorted.at(-1) };
}
