import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { FolderWatcher } from "../../../../src/core/watch/events/folder-watcher";
import { Live } from "../../../../src/core/watch/live";
import { Repo } from "../../../support/repo";
import { nestedRepo, until } from "../watching";

describe("the watcher of folders", () => {
  const watches = () => process.getActiveResourcesInfo().filter((name) => name === "FSEventWrap").length;

  it("looks into an inner repository once it is a plain folder", async () => {
    const repo = Repo.empty().commit({ a: "" });
    nestedRepo(repo, "app").commit({ "src/b": "" });
    const live = await Live.start(repo.root, { env: repo.env });
    const heard: string[] = [];
    const onEvent = (path: string) => heard.push(path) && live.report(path);
    const folders = new FolderWatcher(live, { onEvent, onFailure: assert.ifError });
    try {
      await until(() => heard.length > 0);
      rmSync(repo.path("app/.git"), { recursive: true });
      await until(() => repo.write({ "app/src/b": "1\n" }) && heard.includes(repo.path("app/src/b")));
    } finally {
      folders.close();
      await live.stop();
    }
  });

  for (const moment of ["while it starts", "later"]) {
    it(`gives back every watch when it is closed ${moment}`, async () => {
      const repo = Repo.empty().commit({ "a/b/c": "" });
      const live = await Live.start(repo.root, { env: repo.env });
      const atStart = watches();
      const heard: string[] = [];
      const folders = new FolderWatcher(live, { onEvent: (path) => heard.push(path), onFailure: assert.ifError });
      if (moment === "while it starts") {
        folders.close();
      }
      await until(() => heard.length > 0);
      assert.equal(watches() > atStart, moment === "later");

      folders.close();
      await until(() => watches() <= atStart);
      await live.stop();
    });
  }
});
