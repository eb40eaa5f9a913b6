import * as vscode from "vscode";
import type { Repository } from "../../../core/git/repository";
import { SCAR_KINDS, formatScar, type ScarKind } from "../../../core/scars/marker";
import { printable } from "../../../core/text/printable";
import type { Shown, ScarMark, ChangedFile } from "../../../core/watch";
import { Batch } from "../../batch";
import { wholeLine } from "../../findings/placed";
import { APPEARANCE } from "../../scars/appearance";
import type { Services } from "../../services";
import { editorsOf } from "../diff/sides";
import { color, lineStyle } from "./styles";

/** After a line longer than this, a scar's words could be off screen. So they go before it. */
const LONG_LINE = 40;

/** Draws the scars of the file that the diff shows. */
export class ScarDecorations implements vscode.Disposable {
  private readonly styles = new Map(SCAR_KINDS.map((kind) => [kind, scarStyle(kind)]));
  private readonly finding: Batch;
  private readonly listener: vscode.Disposable;
  private file: ChangedFile | undefined;
  private editors: vscode.TextEditor[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly services: Pick<Services, "log" | "scars" | "thread">,
  ) {
    this.finding = new Batch(50, () => this.find(), services.log);
    // A scar that is kept beside its file changes no text, so nothing else would draw it.
    this.listener = services.scars.onDidChange(() => this.finding.add());
  }

  /** The old decorations stay until the new ones are found. VS Code moves them with the text. */
  draw(shown: Shown | undefined): void {
    const [file, editors] = [shown?.position.file, editorsOf("after")];
    if (file !== this.file || editors.some((it) => !this.editors.includes(it))) {
      this.finding.add();
    }
    [this.file, this.editors] = [file, editors];
  }

  /** Call it before the editor shows another file. */
  clear(): void {
    this.file = undefined;
    this.set([]);
  }

  dispose(): void {
    this.editors = [];
    vscode.Disposable.from(this.listener, this.finding, ...this.styles.values()).dispose();
  }

  private async find(): Promise<void> {
    const { repository, file } = this;
    const { thread } = this.services;
    if (!file || this.editors.length === 0) {
      return;
    }
    const { path, kind, after } = file;
    const marks = await thread.run("scarsInDiff", { repository, file: { path, kind, after } });
    if (file === this.file) {
      this.set(marks);
    }
  }

  private set(marks: ScarMark[]): void {
    for (const editor of this.editors) {
      for (const [kind, style] of this.styles) {
        const decorations = marks.filter((it) => it.kind === kind).map((it) => decorationOf(editor.document, it));
        editor.setDecorations(style, decorations);
      }
    }
  }
}

/** A scar that has no comment gets its words drawn on its line. */
function decorationOf(document: vscode.TextDocument, mark: ScarMark): vscode.DecorationOptions {
  const range = document.validateRange(wholeLine(mark.line));
  const side = range.end.character > LONG_LINE ? "before" : "after";
  return {
    range,
    renderOptions: mark.isBeside ? { [side]: wordsStyle(printable(formatScar(mark)), side) } : undefined,
  };
}

function wordsStyle(contentText: string, side: "before" | "after"): vscode.ThemableDecorationAttachmentRenderOptions {
  return { contentText, fontStyle: "italic", margin: side === "before" ? "0 2em 0 0" : "0 0 0 2em" };
}

/** A border makes it stand out on the green of an added line. Bold text would not be drawn in a diff editor. */
function scarStyle(kind: ScarKind): vscode.TextEditorDecorationType {
  const own = color(APPEARANCE[kind].color);
  const textIn = (it: vscode.ThemeColor) => ({ color: it, before: { color: it }, after: { color: it } });
  return lineStyle({
    dark: textIn(own),
    // In a light theme, a scar's own colour is too pale to read on green.
    light: textIn(color("editor.foreground")),
    borderColor: own,
    borderStyle: "solid",
    borderWidth: "1px",
    backgroundColor: color(`kanzaki.${kind}ScarBackground`),
    overviewRulerColor: own,
  });
}
