import { seenLabel, timeOf, type Shown, type Position } from "../../../../core/watch";
import { keyOf } from "../cursor";
import { Highlighter } from "../highlight/highlighter";
import type { Marks } from "../marks";
import { gapBetween, type Row } from "../rows";
import { cells, truncateStart, paragraph, type ScreenLine } from "../tty/cells";
import type { Size } from "../tty/screen";
import type { View } from "../view";
import { Viewport } from "../viewport";
import type { Pane } from "./pane";
import { drawFinding, drawRow, drawScar, type RowOptions } from "./row";
import { heading, muted, pathOf } from "./styles";

const WHEEL_ROWS = 3;

/** The diff of one file or operation. */
export class DiffPane {
  private readonly viewport = new Viewport();
  private readonly highlighter = new Highlighter(() => this.view.redraw());
  private drawn: Position | undefined;
  /** How many rows the last frame showed. */
  private pageRows = 1;

  constructor(private readonly view: View) {}

  /** Moves the cursor by rows. */
  async step(rows: number): Promise<void> {
    const { shown } = this.view.live;
    if (shown) {
      const { rows: all, index } = this.view.cursorRows(shown);
      await this.view.cursor.goTo(keyOf(shown), all[Math.max(0, Math.min(index + rows, all.length - 1))]);
    }
  }

  page(direction: 1 | -1): Promise<void> {
    return this.scroll(direction * Math.max(1, this.pageRows - 2));
  }

  stop(): Promise<void> {
    return this.highlighter.stop();
  }

  draw({ width, height }: Size): Pane {
    const { live, palette, cursor } = this.view;
    const { shown } = live;
    if (!shown) {
      const hint = live.isStream
        ? "No operations yet. They come from an agent's hooks, which kizu init sets up."
        : "No changes yet. They appear here as they are written.";
      return {
        lines: [heading(cells("Diff"), "", width, palette), [], ...paragraph(`  ${hint}`, muted(palette), width)],
      };
    }

    const marks = this.view.marksOf(shown);
    const banner = this.banner(marks, this.view.cursorRows(shown).rows.length > 0, width).slice(
      0,
      Math.ceil(height / 2),
    );
    const above = [this.title(shown, width), ...banner];
    const body = this.body(shown, marks, { width, height: height - above.length });
    return {
      lines: [...above, ...body.map(({ line }) => line)],
      onClick: (line) => body[line - above.length] && cursor.goTo(keyOf(shown), body[line - above.length]?.row),
      onWheel: (direction) => this.scroll(direction * WHEEL_ROWS),
    };
  }

  /** The cursor moves too, so that keys never act on what is out of sight. */
  private scroll(rows: number): Promise<void> {
    this.viewport.scroll(rows);
    return this.step(rows);
  }

  private title({ position: { file, hunk }, operation }: Shown, width: number): ScreenLine {
    const { live, palette } = this.view;
    const aside = [
      operation
        ? `${operation.tool} ${timeOf(operation)}`
        : { added: "new", deleted: "deleted", modified: "", renamed: "renamed" }[file.status],
      `hunk ${file.hunks.indexOf(hunk) + 1}/${file.hunks.length}`,
      seenLabel(file, live.watch.state.seen),
    ]
      .filter(Boolean)
      .join(" · ");
    const room = width - 4 - (width > 2 * aside.length ? aside.length + 3 : 0);
    return heading(truncateStart(pathOf(file.path, palette, { bold: true }), room), aside, width, palette);
  }

  /** The notes, scars and findings that belong to no row. */
  private banner({ scars, findings, problem }: Marks, hasRows: boolean, width: number): ScreenLine[] {
    const { live, palette } = this.view;
    const hasNewSide = hasRows && live.shown?.position.file.lineCount;
    return [
      ...(live.note ? paragraph(live.note, muted(palette), width - 1) : []),
      ...(problem ? paragraph(problem, { color: palette.warning }, width - 1) : []),
      ...(hasNewSide ? [] : scars.flatMap((scar) => drawScar(scar, palette, width - 1))),
      ...findings.flatMap((finding) => (finding.row ? [] : drawFinding(finding, palette, width - 1))),
    ].map((line) => [...cells(" "), ...line]);
  }

  private body(shown: Shown, marks: Marks, size: Size): { row: Row; line: ScreenLine }[] {
    const { live, palette, cursor, search } = this.view;
    const { position } = shown;
    const { rows, index } = this.view.cursorRows(shown);
    const last = rows.at(-1);
    if (!last || size.height < 1) {
      return [];
    }

    const options: RowOptions = {
      ...size,
      palette,
      marks,
      search,
      digits: Math.max(3, String(Math.max(last.old, last.line)).length),
      seen: live.watch.state.seen,
      hunk: position.hunk,
      cursor: rows[index],
      maskOf: this.highlighter.masksFor(position.file),
    };
    const drawn = new Map<number, ScreenLine[]>();
    const linesOf = (at: number, row = rows[at]) => {
      drawn.set(at, drawn.get(at) ?? (row ? drawRow(row, gapBetween(rows[at - 1], row), options) : []));
      return drawn.get(at) ?? [];
    };

    const hasMoved = live.isFollowing ? position.line !== this.drawn?.line : position.file === this.drawn?.file;
    const isJump = position !== this.drawn && hasMoved && !cursor.isChosen(position);
    const heightOf = (at: number) => linesOf(at).length;
    const top = this.viewport.topFor({
      key: keyOf(shown),
      rows,
      index: Math.max(0, index),
      isJump: isJump,
      heightOf,
      ...size,
    });
    this.drawn = position;

    const body: { row: Row; line: ScreenLine }[] = [];
    for (let at = top, row; body.length < size.height && (row = rows[at]); this.pageRows = ++at - top) {
      for (const line of linesOf(at)) {
        body.push({ row, line });
      }
    }
    return body.slice(0, size.height);
  }
}
