import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import type { Shown } from "../../core/live/live";
import type { ScarMark } from "../../core/live/scar-marks";
import { SCAR_KINDS, spell, type ScarKind } from "../../core/scars/marker";
import type { ChangedFile } from "../../core/watch/file";
import { Batch } from "../batch";
import { APPEARANCE } from "../scars/appearance";
import type { Services } from "../services";
import { color, linesAt, lineStyle, remark, remarkStyle } from "./decorations";
import { editorsOf } from "./sides";

/** The scars in the diff. They are found on the scars' thread, which also gets ready for the next one. */
export class ScarMarks implements vscode.Disposable {
  private readonly styles = new Map(SCAR_KINDS.map((kind) => [kind, scarStyle(kind)]));
  private readonly beside = remarkStyle();
  private readonly finding: Batch;
  private readonly listener: vscode.Disposable;
  private file: ChangedFile | undefined;
  private editors: vscode.TextEditor[] = [];

  constructor(
    private readonly repository: Repository,
    private readonly services: Services,
  ) {
    this.finding = new Batch(50, () => this.find(), services.log);
    // A scar that is kept beside its file changes no text.
    this.listener = services.scars.onDidChange(() => this.finding.add());
  }

  /** Within one file the old marks stay until the new ones are found, since the editor moves them with the text. */
  draw(shown: Shown | undefined, isAnother: boolean): void {
    const [file, editors] = [shown?.position.file, editorsOf("after")];
    const isNews = file !== this.file || editors.some((it) => !this.editors.includes(it));
    [this.file, this.editors] = [file, editors];
    if (isAnother) {
      this.set([]);
    }
    if (isNews) {
      this.finding.add();
    }
  }

  dispose(): void {
    this.editors = [];
    vscode.Disposable.from(this.listener, this.finding, this.beside, ...this.styles.values()).dispose();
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
    const remarks = marks.flatMap((it) => (it.isBeside ? remark(it.line, spell(it), APPEARANCE[it.kind].color) : []));
    for (const editor of this.editors) {
      for (const [kind, style] of this.styles) {
        const lines = marks.flatMap((it) => (it.kind === kind && !it.isBeside ? linesAt(it.line) : []));
        editor.setDecorations(style, lines);
      }
      editor.setDecorations(this.beside, remarks);
    }
  }
}

/** It must show on the colour of an added line, and cannot be bold: a diff drops decorations that change the font. */
function scarStyle(kind: ScarKind): vscode.TextEditorDecorationType {
  const own = color(APPEARANCE[kind].color);
  return lineStyle({
    color: own,
    borderColor: own,
    borderStyle: "solid",
    borderWidth: "1px",
    backgroundColor: color(`kanzaki.${kind}ScarBackground`),
    overviewRulerColor: own,
  });
}
