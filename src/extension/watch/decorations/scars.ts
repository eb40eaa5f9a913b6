import * as vscode from "vscode";
import type { Repository } from "../../../core/git/repository";
import { SCAR_KINDS, formatScar, type ScarKind } from "../../../core/scars/marker";
import type { Shown, ScarMark, ChangedFile } from "../../../core/watch";
import { Batch } from "../../batch";
import { APPEARANCE } from "../../scars/appearance";
import type { Services } from "../../services";
import { editorsOf } from "../diff/sides";
import { annotation, annotationStyle, color, linesAt, lineStyle } from "./styles";

/** Draws the scars of the file that the diff shows. */
export class ScarDecorations implements vscode.Disposable {
  private readonly styles = new Map(SCAR_KINDS.map((kind) => [kind, scarStyle(kind)]));
  private readonly beside = annotationStyle();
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
    const annotations = marks.flatMap((it) =>
      it.isBeside ? annotation(it.line, formatScar(it), APPEARANCE[it.kind].color) : [],
    );
    for (const editor of this.editors) {
      for (const [kind, style] of this.styles) {
        const lines = marks.flatMap((it) => (it.kind === kind && !it.isBeside ? linesAt(it.line) : []));
        editor.setDecorations(style, lines);
      }
      editor.setDecorations(this.beside, annotations);
    }
  }
}

/** A border makes it stand out on the green of an added line. Bold text would not be drawn in a diff editor. */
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
