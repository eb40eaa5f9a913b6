import { createColors } from "picocolors";
import type { RequestProgress } from "../core/models/asker";
import { describeWait } from "../core/models/rate-limit";
import { printable } from "../core/text/printable";

export { count } from "../core/text/count";

const { FORCE_COLOR = "0" } = process.env;

export const colors = createColors(process.stdout.isTTY ? process.stdout.hasColors() : FORCE_COLOR !== "0");

/** Escapes text from a file or a model. A CI runner would read a leading "::", "##[" or "##vso[" as a command. */
export function plain(text: string): string {
  return printable(text)
    .replace(/^(\s*):(?=:)/, "$1\\:")
    .replace(/##(?=(vso)?\[)/g, "#\\#");
}

/** One line on standard error that is redrawn in place, and only on a terminal. */
export class ProgressLine {
  private readonly canDraw = process.stderr.isTTY && process.env.TERM !== "dumb";
  private text = "";
  private isWaiting = false;

  show(text: string): void {
    this.text = text;
    this.draw(text);
  }

  showRequests(activity: string, progress: RequestProgress): void {
    this.showWait(progress, `${activity} ${progress.done} of ${progress.total} requests answered`);
  }

  /** With no terminal, as in CI, each wait gets a line of its own, so that the silence is explained. */
  showWait({ waitSeconds = 0 }: RequestProgress, otherwise = ""): void {
    if (waitSeconds > 0 && !this.isWaiting && !this.canDraw) {
      process.stderr.write(`${describeWait(waitSeconds)}\n`);
    }
    this.isWaiting = waitSeconds > 0;
    this.show(this.isWaiting ? describeWait(waitSeconds) : otherwise);
  }

  /** Writes to standard output, above the line. */
  print(output: string): void {
    this.draw("");
    process.stdout.write(output);
    this.draw(this.text);
  }

  private draw(text: string): void {
    if (this.canDraw) {
      process.stderr.write(`\r\x1b[K${text}`);
    }
  }
}
