import * as vscode from "vscode";
import { titleOf } from "../../../core/report/wording";
import { groupBy } from "../../../core/system/group-by";
import { oneLine } from "../../../core/text/printable";
import type { Shown } from "../../../core/watch";
import { Batch } from "../../batch";
import type { PlacedFinding } from "../../findings/placed";
import type { Services } from "../../services";
import { editorsOf, uriOfSide } from "../diff/sides";
import { lineOf, placeInDiff } from "../findings";
import { annotation, color, lineStyle } from "./styles";

/** Marks the findings of the file that the diff shows, and hands them to `Placements`, which gives them threads. */
export class FindingDecorations implements vscode.Disposable {
  private readonly styles = { error: findingStyle("editorError"), warn: findingStyle("editorWarning") };
  private readonly placing: Batch;
  private readonly listener: vscode.Disposable;
  private shown: Shown | undefined;
  private editors: vscode.TextEditor[] = [];

  constructor(private readonly services: Pick<Services, "log" | "placements" | "results" | "thread">) {
    this.placing = new Batch(20, () => this.place(), services.log);
    this.listener = services.results.onDidChange(() => this.placing.add());
  }

  draw(shown: Shown | undefined): void {
    const editors = editorsOf("after");
    if (shown?.position.file !== this.shown?.position.file || editors.some((it) => !this.editors.includes(it))) {
      this.placing.add();
    }
    [this.shown, this.editors] = [shown, editors];
  }

  /** Call it before the editor shows another file. */
  clear(): void {
    this.shown = undefined;
    this.set([]);
  }

  dispose(): void {
    this.clear();
    vscode.Disposable.from(this.listener, this.placing, ...Object.values(this.styles)).dispose();
  }

  private async place(): Promise<void> {
    const { shown } = this;
    const placed = shown ? await placeInDiff(this.services, shown.root, shown.position.file) : [];
    if (shown?.position.file === this.shown?.position.file) {
      // An agent's operation is older than the review, so it gets only the findings on lines that it has.
      this.set(placed.filter(({ finding, edited }) => !shown?.operation || (finding.line && !edited)));
    }
  }

  private set(placed: PlacedFinding[]): void {
    this.services.placements.setExtra(uriOfSide("after"), placed);
    const standing = placed.filter(({ edited }) => !edited);
    const bySeverity = groupBy(standing, ({ finding }) => finding.rule.severity);
    for (const severity of ["error", "warn"] as const) {
      const marks = (bySeverity.get(severity) ?? []).map((it) => annotation(lineOf(it), oneLine(titleOf(it.finding))));
      this.editors.forEach((editor) => editor.setDecorations(this.styles[severity], marks));
    }
  }
}

function findingStyle(name: string): vscode.TextEditorDecorationType {
  const own = color(`${name}.foreground`);
  return lineStyle({
    borderColor: own,
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    overviewRulerColor: own,
    overviewRulerLane: vscode.OverviewRulerLane.Right,
    // On the green of an added line, only the editor's own background keeps these colours easy to read.
    after: { margin: "0 0 0 2em", color: own, backgroundColor: color("editor.background") },
  });
}
