import assert from "node:assert/strict";
import { Repo, type Files } from "../../../support/repo";
import { numbered, until, Watching } from "../watching";

describe("a save that is caught halfway", () => {
  const first = numbered(30, { 3: "old news\n" });
  const second = numbered(30, { 3: "old news\n", 20: "news\n" });
  const halfway: Record<string, Files> = {
    "an emptied file": { a: "" },
    "a file that is partly written": { a: numbered(2) },
    "a file moved aside": { a: null, "a~": first },
    "a copy that waits for its name": { "a.tmp": second },
  };

  for (const [name, step] of Object.entries(halfway)) {
    for (const isTracked of [true, false]) {
      it(`does not show ${name}, ${isTracked ? "tracked" : "untracked"}`, async () => {
        const repo = Repo.empty().commit(isTracked ? { a: numbered(30) } : { other: "" });
        const view = await Watching.start(repo.write({ a: first }));
        const places: string[] = [];
        view.watch.onChange(() => places.push(`${view.state.files.length} file, at ${view.place}`));
        const save = (files: Files) => {
          repo.write(files);
          Object.keys(files).forEach((path) => view.watch.report(repo.path(path)));
        };

        // The save goes on only once the first look is over, however slow the machine.
        const { tracker } = view.watch as any;
        const update = tracker.update.bind(tracker);
        tracker.update = async () => {
          tracker.update = update;
          const paths = await update();
          save({ ...Object.fromEntries(Object.keys(step).map((path) => [path, null])), a: second });
          return paths;
        };
        save(step);

        await until(() => view.file("a")?.after === second);
        assert.deepEqual(places, ["1 file, at a:20"]);
      });
    }
  }
});
