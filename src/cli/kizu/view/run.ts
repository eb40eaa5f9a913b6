import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { KanzakiError, messageOf } from "../../../core/system/error";
import { baselineAt, Live, openRepositoryToWatch, type BaselineChoice } from "../../../core/watch";
import { WorktreeList } from "../../../core/worktrees/worktree-list";
import { refuseIfEditorHasNoKeyboard } from "../../no-keyboard";
import { HANDLERS } from "./commands";
import { commandFor } from "./config/bindings";
import { loadConfig } from "./config/load";
import { reportEvents } from "./events";
import { takeOver } from "./handover";
import { Panes } from "./panes/layout";
import { cells } from "./tty/cells";
import { isKey, type Input } from "./tty/input";
import { Terminal } from "./tty/terminal";
import { View } from "./view";

/** How long a scar that is being written, or a review that is being cancelled, may delay the exit. */
const EXIT_WAIT_MS = 3000;

export async function runView(choice: BaselineChoice): Promise<void> {
  takeOver(process.env);
  const config = await loadConfig(process.env);
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
    refuseIfEditorHasNoKeyboard();
    throw new KanzakiError(
      "bad-input",
      "The live view needs a terminal. Run kizu in one, or open it in a split with kizu --attach. kizu --help lists the other commands.",
    );
  }

  // A refusal must come before the terminal is asked for its colour, or the answer would land in the shell.
  const repository = await openRepositoryToWatch(process.cwd());
  if (choice.base !== undefined) {
    await baselineAt(repository, choice.base);
  }
  const terminal = new Terminal(config);
  let view: View | undefined = undefined;
  terminal.once("end", (exitCode) => {
    const stopped = Promise.allSettled([view?.reviewer.cancel(), view?.live.stop()]);
    void Promise.race([stopped, sleep(EXIT_WAIT_MS)]).then(() => exit(exitCode));
  });
  terminal.screen.show({ lines: [cells(" Reading the changes…", { dim: true })] });
  let live = await Live.start(repository.root, choice).catch((error: unknown) => {
    terminal.screen.leave();
    throw error;
  });
  const worktrees = new WorktreeList();
  for (;;) {
    view = new View(live, worktrees, terminal, config);
    live = await show(view);
    // The last worktree may be removed, and programs that we start need a folder.
    process.chdir(live.watch.repository.root);
  }
}

/** Shows one worktree until the user goes to another, and returns that one's live view. */
async function show(view: View): Promise<Live> {
  const { terminal } = view;
  const panes = new Panes(view);
  terminal.on("frame", () => terminal.screen.show(panes.frame(terminal.screen.size)));
  const stopEvents = reportEvents(view);

  for (;;) {
    view.redraw();
    const input = await terminal.next();
    view.message = undefined;
    // No event reports an edit to rules that git ignores.
    view.reviewer.refreshSoon();
    try {
      await handle(panes, input);
      const next = await view.openNext();
      if (next) {
        stopEvents();
        terminal.removeAllListeners("frame");
        await Promise.allSettled([panes.diff.stop(), view.reviewer.cancel(), view.live.stop()]);
        return next;
      }
    } catch (error) {
      view.say(messageOf(error), { isRefusal: true });
    }
  }
}

/** After SIGTERM, die by the signal. A normal exit resets the terminal, and that would suspend a background job. */
function exit(code: number): void {
  if (code === 128 + constants.signals.SIGTERM) {
    process.removeAllListeners("SIGTERM").kill(process.pid, "SIGTERM");
  } else {
    process.exit(code);
  }
}

async function handle({ view, diff, paneAt }: Panes, input: Input): Promise<void> {
  if (isKey(input, "ctrl+c")) {
    view.terminal.end(130);
  } else if (input.kind === "key") {
    const command = commandFor(view.config.keys, input.name);
    if (command) {
      await HANDLERS[command](view, diff);
    } else if (/^[1-9]$/.test(input.name)) {
      view.switchTo(view.worktrees.summaries[Number(input.name) - 1]?.root);
    }
  } else if (input.kind === "mouse") {
    const [pane, line = 0] = paneAt?.(input.column, input.row) ?? [];
    await (input.action === "click" ? pane?.onClick?.(line) : pane?.onWheel?.(input.action === "down" ? 1 : -1));
  }
}
