// Each dialog takes all input until it is answered.
import { commandFor } from "./config/bindings";
import type { Page } from "./page";
import { isKey, type Input } from "./tty/input";
import { LineEditor } from "./tty/line-editor";
import type { View } from "./view";

/** Nothing when it is cancelled or left empty. */
export async function askText(view: View, label: string, draft = ""): Promise<string | undefined> {
  const editor = new LineEditor();
  editor.type({ kind: "paste", text: draft });
  view.question = { text: label, editor };
  const key = await until(view, (input) => {
    if (!isKey(input, "enter")) {
      editor.type(input);
    }
    return isKey(input, "enter");
  });
  return (key === "enter" && editor.text.trim()) || undefined;
}

export async function confirm(view: View, question: string): Promise<boolean> {
  return /^y$/i.test(await askKey(view, question, "y/N"));
}

/** Returns the name of the next key. */
export function askKey(view: View, question: string, choices: string): Promise<string> {
  view.question = { text: `${question} [${choices}]` };
  return until(view, ({ kind }) => kind === "key");
}

export async function showPage(view: View, page: Page): Promise<void> {
  view.page = page;
  await until(view, (input) => {
    if (input.kind === "mouse" && input.action !== "click") {
      page.scroll(input.action);
    }
    return input.kind === "key" && !page.scroll(commandFor(view.config.keys, input.name));
  });
}

/** Returns the name of the key that ended it. Escape and Ctrl+C always do. */
async function until(view: View, isAnswer: (input: Input) => boolean): Promise<string> {
  for (;;) {
    view.redraw();
    const input = await view.terminal.next();
    if (isKey(input, "escape", "ctrl+c") || isAnswer(input)) {
      view.question = view.page = undefined;
      view.redraw();
      return input.kind === "key" ? input.name : "";
    }
  }
}
