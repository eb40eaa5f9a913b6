import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import type { Input } from "./input";

/** Node's readline would act on the terminal or close for these. */
const NOT_FOR_EDITING = new Set(["ctrl+z", "ctrl+l", "tab"]);

/** One line of text with the shell's editing keys. It draws nothing. */
export class LineEditor {
  private readonly readline = createInterface({ input: new PassThrough(), terminal: true });

  get text(): string {
    return this.readline.line;
  }

  get beforeCaret(): string {
    return this.text.slice(0, this.readline.cursor);
  }

  type(input: Input): void {
    if (input.kind === "paste") {
      this.readline.write(input.text.replace(/\p{Cc}+/gu, " "));
    } else if (input.kind === "key" && !NOT_FOR_EDITING.has(input.name) && (input.name !== "ctrl+d" || this.text)) {
      this.readline.write(input.text ?? "", input.keypress);
    }
  }
}
