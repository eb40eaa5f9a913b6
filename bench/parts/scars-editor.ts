// In a real VS Code: from the last key of the chord to the scar on disk and on screen, in a 5,000-line file.
import { statSync } from "node:fs";
import { Repo } from "../../test/support/repo";
import { longFile } from "../long-file";
import { benchEditor, repeat, timeToScreen } from "../screen";

const PATHS = ["a.ts", "a.py", "a.md"];
const repo = Repo.empty().commit(Object.fromEntries(PATHS.map((path) => [path, longFile(path.slice(2))])));

void benchEditor(repo.root, async (editor) => {
  const { keyboard } = editor.page;
  const times = {};
  for (const path of PATHS) {
    const toDisk: number[] = (times[`${path}, to disk`] = []);
    times[`${path}, to the screen`] = await repeat(async (run) => {
      await editor.openFile(path, 4502 - run * 400);
      await keyboard.press("ControlOrMeta+k");
      await keyboard.press("k");
      let pressed = 0;
      const toScreen = await timeToScreen(editor, "@kizu", () => {
        pressed = Date.now();
        return keyboard.press("a");
      });
      toDisk.push(Math.round(statSync(repo.path(path)).ctimeMs - pressed));
      return toScreen;
    });
  }
  return times;
});
