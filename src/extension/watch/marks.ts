import { basename, dirname } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Live, Shown } from "../../core/live/live";
import { scarsIn, type ScarMark } from "../../core/live/scar-marks";
import { SCAR_KINDS, spell, type ScarKind } from "../../core/scars/marker";
import { recordsPath } from "../../core/scars/records";
import { printable } from "../../core/system/text";
import type { ChangedFile } from "../../core/watch/file";
import type { Span } from "../../core/watch/hunks";
import { LOOKS } from "../scars/looks";
import { onEveryEvent } from "../watchers";
import type { Side } from "./documents";

const END_OF_LINE = 1e9;

const color = (id: string) => new vscode.ThemeColor(id);
const style = (options: vscode.DecorationRenderOptions) =>
  vscode.window.createTextEditorDecorationType({ isWholeLine: true, ...options });

/** It must show on the colour of an added line, and cannot be bold: a diff drops decorations that change the font. */
function scarStyle(kind: ScarKind): vscode.TextEditorDecorationType {
  const own = color(LOOKS[kind].color);
  return style({
    color: own,
    borderColor: own,
    borderStyle: "solid",
    borderWidth: "1px",
    backgroundColor: color(`kanzaki.${kind}ScarBackground`),
    overviewRulerColor: own,
  });
}

/** What is drawn over the diff: the hunk that keys act on, seen hunks, scars, and a note on the file. */
export class Marks implements vscode.Disposable {
  private readonly styles = {
    top: style({ borderStyle: "solid", borderWidth: "1px 0 0 0", borderColor: color("focusBorder") }),
    bottom: style({ borderStyle: "solid", borderWidth: "0 0 1px 0", borderColor: color("focusBorder") }),
    seen: style({ opacity: "0.45" }),
    ask: scarStyle("ask"),
    reject: scarStyle("reject"),
    free: scarStyle("free"),
    remark: style({ after: { margin: "0 0 0 2em", fontStyle: "italic" } }),
  };
  private readonly records: vscode.Disposable;
  private scars: { file: ChangedFile; marks: ScarMark[] } | undefined;

  constructor(
    private readonly live: Live,
    private readonly redraw: () => void,
    private readonly log: vscode.LogOutputChannel,
  ) {
    // A scar that is kept beside its file changes only the records.
    const path = recordsPath(live.watch.repository.gitDir);
    const pattern = new vscode.RelativePattern(vscode.Uri.file(dirname(path)), basename(path));
    this.records = onEveryEvent(
      vscode.workspace.createFileSystemWatcher(pattern),
      () => void this.findScars(live.shown),
    );
  }

  draw(editor: vscode.TextEditor, side: Side, shown: Shown | undefined): void {
    const { note, watch } = this.live;
    const { file, hunk, line = 1 } = shown?.position ?? {};
    const set = (name: keyof Marks["styles"], ranges: vscode.Range[] | vscode.DecorationOptions[]) =>
      editor.setDecorations(this.styles[name], ranges);

    const seen = file?.hunks.filter(({ id }) => watch.state.seen.has(id)) ?? [];
    const { start, count } = hunk?.[side] ?? { start: 1, count: 0 };
    const hasLines = hunk !== undefined && hunk.before.count + hunk.after.count > 0;
    set("top", hasLines ? [rangeAt(start)] : []);
    set("bottom", count > 0 ? [rangeAt(start + count - 1)] : []);
    set(
      "seen",
      seen.flatMap((it) => rangesOf(it[side])),
    );
    if (side === "before") {
      return;
    }

    if (file !== this.scars?.file) {
      void this.findScars(shown);
    }
    const scars = this.scars?.marks ?? [];
    const hint = shown ? note : t`Changes appear here as they are written. Press ? for the keys.`;
    for (const kind of SCAR_KINDS) {
      set(
        kind,
        scars.flatMap((it) => (it.kind === kind && !it.isBeside ? rangeAt(it.line) : [])),
      );
    }
    set("remark", [
      ...(hint ? [remark(line, hint)] : []),
      ...seen.map((it) => remark(it.after.start, `✓ ${t`seen`}`)),
      ...scars.flatMap((it) => (it.isBeside ? remark(it.line, spell(it), LOOKS[it.kind].color) : [])),
    ]);
  }

  dispose(): void {
    vscode.Disposable.from(this.records, ...Object.values(this.styles)).dispose();
  }

  private async findScars(shown: Shown | undefined): Promise<void> {
    const { watch } = this.live;
    const scars = shown && { file: shown.position.file, marks: [] as ScarMark[] };
    this.scars = scars;
    if (scars) {
      try {
        scars.marks = await scarsIn(watch.repository, shown);
        this.redraw();
      } catch (error) {
        this.log.warn(String(error));
      }
    }
  }
}

function rangeAt(line: number): vscode.Range {
  return new vscode.Range(line - 1, 0, line - 1, END_OF_LINE);
}

function rangesOf({ start, count }: Span): vscode.Range[] {
  return count > 0 ? [new vscode.Range(start - 1, 0, start + count - 2, END_OF_LINE)] : [];
}

function remark(line: number, text: string, colorId = "descriptionForeground"): vscode.DecorationOptions {
  return {
    range: new vscode.Range(line - 1, END_OF_LINE, line - 1, END_OF_LINE),
    renderOptions: { after: { contentText: printable(text), color: color(colorId) } },
  };
}
