import type { Palette } from "../config/palette";
import { cells, fit, spread, type ScreenLine } from "../tty/cells";
import type { Style } from "../tty/style";

/** Text that should not draw the eye. */
export function muted({ muted: color }: Palette): Style {
  return { color, dim: color === undefined };
}

/** A pane's first line. */
export function heading(title: ScreenLine, aside: string, width: number, palette: Palette): ScreenLine {
  const rule = { ...muted(palette), dim: true };
  const right = aside && width > 2 * aside.length ? [...cells(` ${aside} `, muted(palette)), ...cells("─", rule)] : [];
  return spread([...cells("─ ", rule), ...title, ...cells(" ")], right, width, rule, "─");
}

/** The chosen row of a list. */
export function selectedLine(line: ScreenLine, width: number, palette: Palette): ScreenLine {
  const { selection: background, text, accent } = palette;
  return fit([...cells("▸", { color: accent }), ...line], width).map((cell) => ({
    ...cell,
    style:
      background === undefined
        ? { inverse: true }
        : { ...cell.style, background, color: cell.style.color ?? text, bold: true },
  }));
}

export function counts({ added, removed }: { added: number; removed: number }, palette: Palette): ScreenLine {
  return [
    ...cells(`+${added}`, added > 0 ? { color: palette.added } : muted(palette)),
    ...cells(` -${removed}`, removed > 0 ? { color: palette.removed } : muted(palette)),
  ];
}

/** A path with its folder dimmed. */
export function pathOf(path: string, palette: Palette, style: Style = {}): ScreenLine {
  const nameStart = path.lastIndexOf("/") + 1;
  return [...cells(path.slice(0, nameStart), muted(palette)), ...cells(path.slice(nameStart), style)];
}

export function severityOf(severity: string, palette: Palette): { sign: string; label: string; style: Style } {
  return severity === "error"
    ? { sign: "✗", label: "✗ error", style: { color: palette.error } }
    : { sign: "!", label: "! warning", style: { color: palette.warning } };
}
