import { EventEmitter, once } from "node:events";
import { constants } from "node:os";
import type { Config } from "../config/config";
import { paletteFor, type Palette } from "../config/palette";
import { isKey, readInput, type Input, type TerminalEvent } from "./input";
import { colorLevel } from "./paint";
import { Screen } from "./screen";

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"] as const;

/** Node delivers signals when the event loop polls, which happens between two `setImmediate` calls. */
function waitForSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}

/** The screen, its colours, the user's input in order, and every way in which the view can be told to end. */
export class Terminal extends EventEmitter<{
  input: [];
  frame: [];
  focus: [];
  lookAgain: [];
  end: [exitCode: number];
}> {
  readonly screen: Screen;
  palette: Palette;
  private hasEnded = false;
  private isFrameDue = false;
  private loan: Promise<unknown> | undefined;
  private readonly waiting: Input[] = [];

  constructor(private readonly config: Config) {
    super();
    const { theme, mouse, colors } = config;
    const isLight = theme === "auto" ? /;(7|15)$/.test(process.env.COLORFGBG ?? "") : theme === "light";
    this.palette = paletteFor(colorLevel, isLight, colors);
    this.screen = new Screen(mouse);

    for (const signal of SIGNALS) {
      // While an editor has the terminal, what its keyboard sends is meant for the editor.
      const isForOther = () => this.screen.isLent && (signal === "SIGINT" || signal === "SIGQUIT");
      process.on(signal, () => isForOther() || this.end(128 + constants.signals[signal]));
    }
    const hangUp = () => this.end(1);
    process.stdin.on("end", hangUp).on("error", hangUp);
    process.stdout.removeAllListeners("error").on("error", hangUp);
    process.stdout.on("resize", () => this.repaint());
    readInput(process.stdin, (event) => this.receive(event));

    this.take();
    if (theme === "auto" && colorLevel > 1) {
      this.screen.askBackground();
    }
  }

  async next(): Promise<Input> {
    for (;;) {
      const input = this.hasEnded ? undefined : this.waiting.shift();
      if (input) {
        return input;
      }
      await once(this, "input");
    }
  }

  /** Gives the terminal to another program until `use` finishes. */
  async lend(use: () => unknown): Promise<void> {
    process.off("SIGTSTP", this.onStop);
    this.screen.leave();
    // What was typed ahead was meant for that program, and must not act here afterwards.
    this.waiting.length = 0;
    try {
      await (this.loan = Promise.resolve(use()));
    } finally {
      // `kill %1` wakes a stopped job in the background, where taking the terminal would stop it again.
      await waitForSignals();
      if (!this.hasEnded) {
        this.take();
        this.lookAgain();
      }
    }
  }

  /** Several calls in one turn of the event loop draw one frame. */
  redraw(): void {
    if (!this.isFrameDue) {
      this.isFrameDue = true;
      setImmediate(() => {
        this.isFrameDue = false;
        this.emit("frame");
      });
    }
  }

  lookAgain(): void {
    // Only the program in the foreground hears of a resize. This is how Node itself takes in the new size.
    process.emit("SIGWINCH");
    this.repaint();
    this.emit("lookAgain");
  }

  end(exitCode: number): void {
    this.hasEnded = true;
    this.screen.leave();
    // An editor that is left behind would share the keyboard with the shell, and lose what is not saved.
    void Promise.allSettled([this.loan]).then(() => this.emit("end", exitCode));
  }

  private take(): void {
    this.screen.enter();
    process.on("SIGTSTP", this.onStop);
  }

  /** With no listener the signal stops us, and the call returns when the shell has brought the job back. */
  private readonly onStop = () => void this.lend(() => process.kill(process.pid, "SIGTSTP"));

  /** Whether Ctrl+C must quit at once because no input is being read. After queued keys, only a second Ctrl+C does. */
  private get isUnresponsive(): boolean {
    const { waiting } = this;
    return waiting.length === 0 ? this.listenerCount("input") === 0 : waiting.some((input) => isKey(input, "ctrl+c"));
  }

  private repaint(): void {
    this.screen.invalidate();
    this.redraw();
  }

  private receive(event: Input | TerminalEvent): void {
    if (event.kind === "background") {
      this.palette = paletteFor(colorLevel, event.isLight, this.config.colors);
      this.redraw();
    } else if (event.kind === "focus") {
      this.emit("focus");
    } else if (isKey(event, "ctrl+c") && this.isUnresponsive) {
      this.end(130);
    } else {
      this.waiting.push(event);
      this.emit("input");
    }
  }
}
