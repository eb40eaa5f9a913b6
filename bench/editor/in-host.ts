// Runs in the extension host, on the repository that bench/parts/editor.ts has staged.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { review } from "../../src/core/review/review";
import { loadSetup } from "../../src/core/setup/setup";
import { eventually } from "../../test/editor/support/eventually";
import { problems, services } from "../../test/editor/support/kanzaki";
import { ModelServer } from "../../test/support/model-server";

const PATIENCE_MS = 120_000;

async function measure(name: string, work: () => Promise<unknown>): Promise<void> {
  await sleep(3000);
  const delays = monitorEventLoopDelay({ resolution: 5 });
  delays.enable();
  await sleep(20);
  const started = performance.now();
  await work();
  const elapsed = performance.now() - started;
  await sleep(20);
  console.log(`${name}: ${elapsed.toFixed(0)} ms, holding the host for at most ${(delays.max / 1e6).toFixed(0)} ms`);
}

export async function run(): Promise<void> {
  const model = await ModelServer.start();
  Object.assign(process.env, model.env);
  const root = vscode.workspace.workspaceFolders![0].uri.fsPath;
  const count = () => vscode.languages.getDiagnostics().flatMap(([, all]) => all).length;
  const shown = (expected: number) => eventually(() => assert.equal(count(), expected), PATIENCE_MS);
  const reviewStaged = async () => {
    await vscode.commands.executeCommand("kanzaki.reviewStaged");
    await shown(1000);
  };
  const clear = () => vscode.commands.executeCommand("kanzaki.clear").then(() => shown(0));

  await services();
  await shown(500);
  await measure("Review of 2,000 files, until 1,000 problems show", reviewStaged);

  const editor = await vscode.window.showTextDocument(vscode.Uri.file(`${root}/src/0/0.txt`));
  await measure("A typed line, until its file's problem has moved", async () => {
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), "typed\n"));
    await eventually(() => assert.match(problems(`${root}/src/0`)[0], /^0.txt:42 /));
  });

  await clear();
  await measure("The same review, from the cache", reviewStaged);
  await clear();
  await measure("For comparison, core alone on the host's thread, from the cache", async () =>
    review({ ...(await loadSetup(root)), source: { kind: "staged" } }),
  );
  model.stop();
}
