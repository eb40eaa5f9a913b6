import { basename } from "node:path";
import { worktreeLabels } from "../../../../core/worktrees/wording";
import { cells, fit, spread, widthOf } from "../tty/cells";
import type { Size } from "../tty/screen";
import type { View } from "../view";
import type { Pane } from "./pane";
import { heading, muted, selectedLine } from "./styles";

/** The project's worktrees, if it has several and there is room for one. */
export function worktreesPane(view: View, { width, height }: Size): Pane {
  const { palette, worktrees } = view;
  const { summaries } = worktrees;
  const room = height - 1;
  if (summaries.length === 0 || room < 1) {
    return { lines: [] };
  }
  const current = summaries.findIndex(({ isCurrent }) => isCurrent);
  const top = Math.max(0, Math.min(current - Math.floor(room / 2), summaries.length - room));
  const visible = summaries.slice(top, top + room);

  const rows = visible.map((summary, index) => {
    const { unread, scars, agents } = worktreeLabels(summary);
    return [
      cells(String(top + index + 1), { color: palette.accent, bold: true }),
      cells(summary.branch).slice(0, Math.floor(width / 3)),
      cells(unread, { color: palette.warning }),
      cells(scars, { color: palette.free }),
      cells(agents, { color: palette.added }),
    ];
  });
  const widthOfColumn = (column: number) => Math.max(...rows.map((row) => widthOf(row[column] ?? [])));
  const lines = visible.map(({ root, isCurrent }, index) => {
    const columns = (rows[index] ?? []).flatMap((text, at) => fit(text, widthOfColumn(at) && widthOfColumn(at) + 2));
    const folder = cells(`${basename(root)}/ `, muted(palette));
    const line = widthOf(columns) + widthOf(folder) < width ? spread(columns, folder, width - 1) : columns;
    return isCurrent ? selectedLine(line, width, palette) : [...cells(" "), ...line];
  });

  const title = cells("Worktrees", { bold: true, color: palette.accent });
  const place = summaries.length > room ? `${current + 1}/${summaries.length} · ` : "";
  return {
    lines: [heading(title, `${place}${view.keyLabel("nextWorktree")} or a number switches`, width, palette), ...lines],
    onClick: (line) => view.switchTo(visible[line - 1]?.root),
  };
}
