import { isSeen, STATUS_LETTERS, timeOf, type Operation, type ChangedFile } from "../../../../core/watch";
import { keyOf, keyOfEntry } from "../cursor";
import { cells, truncateStart, fit, spread, widthOf, type ScreenLine } from "../tty/cells";
import type { Size } from "../tty/screen";
import type { View } from "../view";
import type { Pane } from "./pane";
import { counts, heading, muted, pathOf, selectedLine, severityOf } from "./styles";

/** The changed files, or the agents' operations. */
export class ListPane {
  private top = 0;

  constructor(private readonly view: View) {}

  draw({ width, height }: Size): Pane {
    const { live, palette, cursor, entries } = this.view;
    const { shown } = live;
    const selected = entries.findIndex((entry) => shown && keyOfEntry(entry) === keyOf(shown));
    const room = height - 1;
    const margin = room > 2 ? 1 : 0;
    this.top = Math.max(
      0,
      Math.min(Math.max(this.top, selected + margin + 1 - room), selected - margin, entries.length - room),
    );

    const visible = entries.slice(this.top, this.top + room);
    const columns = {
      tool: Math.max(0, ...visible.map((entry) => ("tool" in entry ? entry.tool.length : 0))),
      path: Math.max(0, ...visible.map(({ path }) => widthOf(cells(path)))),
      counts: Math.max(0, ...visible.map((entry) => counts(entry, palette).length)),
    };
    const lines = visible.map((entry, index) => {
      const line = "tool" in entry ? this.operation(entry, width - 2, columns) : this.file(entry, width - 2);
      return this.top + index === selected ? selectedLine(line, width, palette) : [...cells(" "), ...line];
    });

    const title = cells(live.isStream ? "Stream" : "Changes", { bold: true, color: palette.accent });
    return {
      lines: [heading(title, selected === -1 ? "" : `${selected + 1}/${entries.length}`, width, palette), ...lines],
      onClick: (line, entry = visible[line - 1]) => entry && cursor.goTo(keyOfEntry(entry), undefined),
      onWheel: (direction) => live.move(direction === 1 ? "nextFile" : "previousFile"),
    };
  }

  private file(file: ChangedFile, width: number): ScreenLine {
    const { live, palette, reviewer } = this.view;
    const wasSeen = isSeen(file, live.watch.state.seen);
    const findings = reviewer.last?.result?.findings.filter(({ path }) => path === file.path) ?? [];
    const worst = severityOf(findings.some(({ rule }) => rule.severity === "error") ? "error" : "warning", palette);
    const right = [
      ...cells(findings.length > 0 ? ` ${worst.sign}${findings.length}` : "", { ...worst.style, bold: true }),
      ...cells(wasSeen ? " ✓ " : " ", { color: palette.added }),
      ...counts(file, palette),
    ];
    const colors = {
      added: palette.added,
      modified: palette.warning,
      deleted: palette.removed,
      renamed: palette.accent,
    };
    const color = colors[file.status];
    const path = truncateStart(pathOf(file.path, palette, wasSeen ? muted(palette) : {}), width - 2 - widthOf(right));
    return spread([...cells(`${STATUS_LETTERS[file.status]} `, { color }), ...path], right, width);
  }

  private operation(
    operation: Operation,
    width: number,
    columns: Record<"tool" | "path" | "counts", number>,
  ): ScreenLine {
    const { palette } = this.view;
    const start = [
      ...cells(`${timeOf(operation)} `, muted(palette)),
      ...fit(cells(operation.tool, { color: palette.accent }), Math.min(columns.tool, 12)),
    ];
    const room = Math.max(8, Math.min(columns.path, 40, width - start.length - columns.counts - 3));
    const path = fit(truncateStart(pathOf(operation.path, palette), room), room);
    const end = [
      ...fit(counts(operation, palette), columns.counts),
      ...cells(`  ${operation.description}`, muted(palette)),
    ];
    return fit([...start, ...cells(" "), ...path, ...cells(" "), ...end], width);
  }
}
