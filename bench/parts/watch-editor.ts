// The live view in a real VS Code, on 20,000 files: from a write to the screen.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { manyFiles } from "../../test/core/watch/watching";
import type { Editor } from "../../test/editor/support/editor";
import { LiveView } from "../../test/editor/support/live-view";
import { Repo } from "../../test/support/repo";
import { longFile } from "../long-file";
import { benchEditor, repeat, timeToScreen } from "../screen";

const linesOf = (extension: string, count?: number) => longFile(extension).split("\n").slice(0, count);
const files: Record<string, string[]> = {
  "a.ts": linesOf("ts", 200),
  "b.py": linesOf("py", 200),
  "long.ts": linesOf("ts"),
  // VS Code wraps the lines of Markdown.
  "prose.md": readFileSync(join(__dirname, "../../docs/watch.md"), "utf8").split("\n"),
};

/** For each run: the file whose write is timed, and the one to show before it. */
const CASES: Record<string, (run: number) => [path: string, from?: string]> = {
  "The file that is shown": () => ["a.ts"],
  "Another file": (run) => [run % 2 ? "a.ts" : "b.py"],
  "A new file": (run) => [`new${run}.ts`],
  "Another file, of 5,000 lines": (run) => ["long.ts", ["a.ts", "b.py", "prose.md"][run % 3]],
  "The file that is shown, of 5,000 lines": () => ["long.ts"],
};

const repo = Repo.empty();
const write = (path: string) => repo.write({ [path]: `${files[path].join("\n")}\n` });
let edits = 0;

/** Adds a line far from the last one. In a new file it is the first line, where the view goes. */
function timeWrite(editor: Editor, path: string): Promise<number> {
  const word = `edit${++edits}_`;
  const line = path in files ? (edits * 67) % files[path].length : 0;
  (files[path] ??= linesOf("ts", 100)).splice(line, 0, `${path.endsWith(".py") ? "#" : "//"} ${word}`);
  return timeToScreen(editor, word, () => write(path));
}

repo.write(manyFiles(20_000, (index) => `src${index % 200}/${index}.txt`));
Object.keys(files).forEach(write);
repo.git("config", "gc.auto", "0");
repo.git("add", ".");
repo.git("commit", "--quiet", "--message", "Start");

void benchEditor(repo.root, async (editor) => {
  await new LiveView(editor).start();
  const times = {};
  for (const [name, pathsOf] of Object.entries(CASES)) {
    times[name] = await repeat(async (run) => {
      const [path, from] = pathsOf(run);
      if (from) await timeWrite(editor, from);
      return timeWrite(editor, path);
    });
  }
  return times;
});
