import { cells, fit, type ScreenLine } from "../tty/cells";
import type { Frame, Size } from "../tty/screen";
import type { View } from "../view";
import { answerPane } from "./answer";
import { DiffPane } from "./diff";
import { footer } from "./footer";
import { ListPane } from "./list";
import type { Pane } from "./pane";
import { reviewSummary } from "./review";
import { heading, muted } from "./styles";
import { worktreesPane } from "./worktrees";

/** From this width on, the list stands beside the diff. A stream's rows are too long for that at any width. */
const WIDE = 100;
const SMALLEST = { width: 20, height: 6 };

interface Layout extends Frame {
  /** The pane at a place on the screen, and which of its lines that is. */
  paneAt?: (column: number, row: number) => [Pane, number] | undefined;
}

/** The list and the diff, and where they stand on the screen. */
export class Panes {
  readonly list: ListPane;
  readonly diff: DiffPane;
  /** From the last frame, because that is what the user clicked on. */
  paneAt: Layout["paneAt"];

  constructor(readonly view: View) {
    this.list = new ListPane(view);
    this.diff = new DiffPane(view);
  }

  frame(size: Size): Frame {
    const { paneAt, ...frame } = layOut(this, size);
    this.paneAt = paneAt;
    return frame;
  }
}

function layOut(panes: Panes, size: Size): Layout {
  const { view } = panes;
  const isTooSmall = size.width < SMALLEST.width || size.height < SMALLEST.height;
  const layout = isTooSmall ? { lines: [cells("Too small")] } : view.page ? page(view, size) : withFooter(panes, size);
  return { ...layout, lines: fitToSize(layout.lines, size) };
}

function withFooter(panes: Panes, { width, height }: Size): Layout {
  const { view } = panes;
  const { lines: foot, caret } = footer(view, { width, height });
  const summary = height < 12 ? [] : reviewSummary(view, { width, height: Math.max(4, Math.floor(height / 3)) });
  const answer = answerPane(view, { width, height: Math.max(4, Math.floor((height - summary.length) / 2.5)) });
  const below = [...answer, ...summary, ...foot].slice(2 - height);
  const above = worktreesPane(view, { width, height: Math.floor((height - below.length) / 3) });
  const top = above.lines.length;
  const size = { width, height: height - top - below.length };
  const { lines, paneAt } = (width >= WIDE && !view.live.isStream ? sideBySide : stacked)(panes, size);
  return {
    lines: [...above.lines, ...fitToSize(lines, size), ...below],
    caret,
    paneAt: (x, y) => (y < top ? [above, y] : y - top < size.height ? paneAt?.(x, y - top) : undefined),
  };
}

function sideBySide(panes: Panes, { width, height }: Size): Layout {
  const left = { width: Math.min(48, Math.floor(width * 0.3)), height };
  const list = panes.list.draw(left);
  const diff = panes.diff.draw({ width: width - left.width - 1, height });
  const border = (row: number) => cells(row === 0 ? "┬" : "│", { ...muted(panes.view.palette), dim: true });
  return {
    lines: fitToSize(list.lines, left).map((line, row) => [...line, ...border(row), ...(diff.lines[row] ?? [])]),
    paneAt: (column, row) => [column < left.width ? list : diff, row],
  };
}

function stacked(panes: Panes, { width, height }: Size): Layout {
  const { view } = panes;
  const listHeight = 1 + Math.min(view.entries.length, Math.floor(height / (view.live.isStream ? 3 : 4)));
  const list = panes.list.draw({ width, height: listHeight });
  const diff = panes.diff.draw({ width, height: height - listHeight });
  return {
    lines: [...fitToSize(list.lines, { width, height: listHeight }), ...diff.lines],
    paneAt: (_, row) => (row < listHeight ? [list, row] : [diff, row - listHeight]),
  };
}

/** A text that takes the whole screen. */
function page({ page: shown, palette }: View, { width, height }: Size): Layout {
  const { title = "", lines = [], top = 0, total = 0 } = shown?.visible({ width: width - 2, height: height - 2 }) ?? {};
  const place = total > lines.length ? `${top + 1}-${top + lines.length}/${total}` : "";
  return {
    lines: [
      heading(cells(title, { bold: true, color: palette.accent }), place, width, palette),
      ...fitToSize(lines, { width: width - 2, height: height - 2 }).map((line) => [...cells(" "), ...line]),
      cells(` ${place ? "↑ ↓ scroll · " : ""}esc closes`, muted(palette)),
    ],
  };
}

function fitToSize(lines: ScreenLine[], { width, height }: Size): ScreenLine[] {
  return Array.from({ length: height }, (_, row) => fit(lines[row] ?? [], width));
}
