import assert from "node:assert/strict";
import fs from "node:fs";
import * as vscode from "vscode";
import { documentOf } from "../../../src/extension/watch/diff/sides";
import { onWindowFocus } from "../../../src/extension/watchers";
import { Repo } from "../../support/repo";
import { eventually } from "../support/eventually";
import { configure, open, run, useKanzaki } from "../support/kanzaki";

describe("the live view, past the system's limit of watches", () => {
  const { watch } = fs;
  useKanzaki(() => {});

  it("goes by the editor's watcher", async () => {
    const repo = await open(Repo.empty().commit({ "src/a.txt": "0\n" }));
    let refusals = 0;
    // The real limit belongs to the whole machine.
    fs.watch = () => {
      refusals++;
      throw Object.assign(new Error("full"), { code: "ENOSPC" });
    };
    try {
      await run("kanzaki.watch", vscode.Uri.file(repo.root));
      await eventually(() => assert.ok(refusals > 0));
      // The first may be in time for the look at the start, and the editor's watcher takes a moment to begin.
      for (const text of ["1\n", "2\n"]) {
        await eventually(async () => {
          repo.write({ "src/a.txt": text });
          await eventually(() => assert.equal(documentOf("after")?.getText(), text), 1000);
        });
      }
    } finally {
      fs.watch = watch;
      await run("kanzaki.stopWatching");
    }
  });
});

describe("the live diff's text", () => {
  useKanzaki(() => {});
  afterEach(() => run("kanzaki.stopWatching"));

  it("is the file's, with git's lines, whatever encoding the editor is set to", async () => {
    await configure("files.encoding", "shiftjis");
    const repo = await open(Repo.empty().commit({ "a.txt": "0\n" }));
    await run("kanzaki.watch", vscode.Uri.file(repo.root));
    const texts = [
      ["日本語\n", "日本語\n"],
      ["\uFEFFone\r\ntwo\rstill two\n", "one\ntwo␍still two\n"],
      ["same size\n", "same size\n"],
      ["SAME SIZE\n", "SAME SIZE\n"],
    ];
    for (const [written, shown] of texts) {
      repo.write({ "a.txt": written });
      await eventually(() => assert.equal(documentOf("after")?.getText().replaceAll("\r\n", "\n"), shown));
    }
  });
});

describe("reading everything again", () => {
  it("is for a window that gets the focus, and not for a user who rests or comes back", () => {
    const states = new vscode.EventEmitter<vscode.WindowState>();
    let looks = 0;
    onWindowFocus(() => looks++, states.event);
    const looksAfter = (focused: boolean, active: boolean) => (states.fire({ focused, active }), looks);

    assert.deepEqual(
      [looksAfter(false, true), looksAfter(true, true), looksAfter(true, false), looksAfter(true, true)],
      [0, 1, 1, 1],
    );
  });
});
