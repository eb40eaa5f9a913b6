// Runs in the extension host, on the repository that bench/parts/editor.ts has made.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { eventually } from "../../test/editor/support/eventually";
import { problems, run as runCommand, services } from "../../test/editor/support/kanzaki";

const PATIENCE_MS = 120_000;

/** How long this thread has run, on Linux. Unlike the clock, it leaves out the machine's other work. */
const threadMs = () => parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e6;

/** VS Code's own extensions share the thread, and are busy for seconds after a start or a new file. */
async function whenQuiet(): Promise<void> {
  const before = threadMs();
  await sleep(3000);
  if (threadMs() - before > 100) await whenQuiet();
}

async function measure(name: string, work: () => PromiseLike<unknown>): Promise<void> {
  await whenQuiet();
  let [longest, last] = [0, threadMs()];
  const ticking = setInterval(() => {
    const now = threadMs();
    [longest, last] = [Math.max(longest, now - last), now];
  }, 5);

  const started = performance.now();
  await work();
  const elapsed = performance.now() - started;
  await sleep(20);
  clearInterval(ticking);
  console.log(`  ${name}: ${elapsed.toFixed(0)} ms, holding the host for at most ${longest.toFixed(0)} ms`);
}

const until = (check: () => unknown) => eventually(check, PATIENCE_MS);

async function timeReview(root: string, findings: number): Promise<void> {
  const count = () => vscode.languages.getDiagnostics().flatMap(([, all]) => all).length;
  const shown = (expected: number) => until(() => assert.equal(count(), expected));
  const reviewStaged = () => runCommand("kanzaki.reviewStaged").then(() => shown(findings));

  await shown(findings / 2);
  await measure(`Review, until ${findings} problems show`, reviewStaged);

  const editor = await vscode.window.showTextDocument(vscode.Uri.file(`${root}/src/0/0.txt`));
  await measure("A typed line, until its file's problem has moved", async () => {
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), "typed\n"));
    await until(() => assert.match(problems(`${root}/src/0`)[0], /^0.txt:42 /));
  });

  await runCommand("kanzaki.clear").then(() => shown(0));
  await measure("The same review, from the cache", reviewStaged);
}

async function timeRules(root: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(`${root}/lessons/.kanzaki/rules.md`));
  const { uri } = editor.document;
  const lens = async () => {
    const all = (await runCommand("vscode.executeCodeLensProvider", uri)) as vscode.CodeLens[];
    return all.map(({ command }) => command!).find(({ command }) => command !== "kanzaki.replayRules")!;
  };
  const { command, arguments: args } = await eventually(lens);
  await measure("A rule's test", () => runCommand(command, ...args!));
  assert.match((await lens()).title, /2 of 2/);

  await measure("Learn from History, until its first proposal shows", async () => {
    void runCommand("kanzaki.learn");
    await until(() => assert.match(vscode.window.tabGroups.activeTabGroup.activeTab!.label, /^Proposal/));
  });
  await runCommand("workbench.action.closeQuickOpen");

  await vscode.window.showTextDocument(uri).then(async (rules) => {
    await measure("A mistyped tag, until it is marked", async () => {
      await rules.edit((edit) => edit.insert(new vscode.Position(0, 0), "- [ ] !err typed\n"));
      await until(() =>
        assert.ok(vscode.languages.getDiagnostics(uri).some(({ code }) => code === "unknown-severity")),
      );
    });
  });
}

export async function run(): Promise<void> {
  const root = vscode.workspace.workspaceFolders![0].uri.fsPath;
  await services();
  await timeReview(root, Number(process.env.BENCH_FINDINGS));
  await timeRules(root);
}
