import assert from "node:assert/strict";
import { isScarLine } from "../../../src/core/scars/marker";
import { readStore, updateStore } from "../../../src/core/watch/baseline/store";
import { leaveScar } from "../../../src/core/watch/scars/leave";
import { countUnread } from "../../../src/core/watch/seen";
import { scanUnread } from "../../../src/core/watch/unread";
import { seenLabel } from "../../../src/core/watch/wording";
import { numbered, Watching } from "./watching";

describe("a seen mark and scars", () => {
  const label = (view: Watching) => seenLabel(view.state.files[0], view.state.seen);

  it("stays as scars come and go, in a hunk or apart from it, until the code changes", async () => {
    const before = numbered(30, { 19: 'text = """\n', 21: '"""\n' });
    const after = before.replace("\n5\n", "\nfive\n").replace("\n10\n", "\n").replace("\n20\n", "\ntwenty\n");
    const view = await Watching.of({ "a.py": before });
    const { watch } = view;
    await view.write({ "a.py": after });
    for (const line of [19, 10, 5]) {
      watch.select("a.py", line);
      const { position } = view;
      await watch.toggleSeen(position);
      await watch.scar(position, (target) => leaveScar(watch.repository, target, { kind: "ask" }));
    }
    assert.equal(view.file("a.py").hunks.length, 4);
    assert.deepEqual([label(view), countUnread(view.state), await scanUnread(watch.repository, {})], ["seen", 0, 0]);

    await view.write({ "a.py": view.repo.read("a.py").replace("five", "FIVE") });
    assert.equal(label(view), "2 of 3 seen");
    await view.write({ "a.py": after });
    assert.equal(label(view), "seen");
  });

  it("is read and cleared where version 0.1.0 stored it with the scar in it", async () => {
    const view = await Watching.of({ "a.py": "1\n" });
    await view.write({ "a.py": "# @kizu[ask]: why\n2\n" });
    const { repository } = view.watch;
    await updateStore(repository, readStore(repository)!, () => ({ seen: [view.position.hunk.id] }));
    await view.report();
    assert.equal(label(view), "seen");
    await view.watch.toggleSeen(view.position);
    assert.equal(label(view), undefined);
  });

  it("does not overlook code that shares a line with a scar", () => {
    const scar = "@kizu[ask]: why";
    const alone = [`  // ${scar}`, `# ${scar}`, `-- ${scar}`, `/* ${scar} */`, `{/* ${scar} */}`, `<!-- ${scar} -->`];
    const shared = [`run() // ${scar}`, `/* ${scar} */ run() /* */`, `/* ${scar}`, `# ${scar}\rrun()`, ""];
    assert.deepEqual([...alone, ...shared].filter(isScarLine), alone);
  });
});
