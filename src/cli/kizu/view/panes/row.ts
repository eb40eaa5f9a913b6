import { titleOf } from "../../../../core/report/wording";
import { formatScar } from "../../../../core/scars/marker";
import type { ScarMark, Hunk } from "../../../../core/watch";
import { count } from "../../../terminal";
import { evidenceLines } from "../../../text-report";
import type { Palette } from "../config/palette";
import type { Marks } from "../marks";
import type { PlacedFinding } from "../review/place";
import type { Row } from "../rows";
import { cells, fit, wrap, type ScreenLine } from "../tty/cells";
import type { Size } from "../tty/screen";
import { codeOf, baseStyleOf } from "./code";
import { muted, severityOf } from "./styles";

/** What all rows of one frame share. */
export interface RowOptions extends Size {
  palette: Palette;
  digits: number;
  marks: Marks;
  seen: ReadonlySet<string>;
  hunk: Hunk;
  cursor: Row | undefined;
  search: RegExp | undefined;
  maskOf: (row: Row) => string;
}

export const SIGNS = { kept: " ", added: "+", removed: "-" };
/** Beside the number: the hunk's bar, the cursor, the sign and a space. */
const GUTTER = 4;

/** A row with all that belongs to it: the gap and the scars above, its wrapped text, and the findings below. */
export function drawRow(row: Row, gap: number, options: RowOptions): ScreenLine[] {
  const { palette, marks, digits, width } = options;
  const scars = row.kind === "removed" ? [] : marks.scars.filter(({ line }) => line === row.line);
  const margin = cells(" ".repeat(digits + GUTTER));
  const indent = (line: ScreenLine) => [...margin, ...line];
  const above = scars.flatMap((scar) => (scar.isBeside ? drawScar(scar, palette, width - margin.length) : []));
  const below = marks.findings.flatMap((it) => (it.row === row ? drawFinding(it, palette, width - margin.length) : []));
  const inlineScar = scars.find(({ isBeside }) => !isBeside);

  return [
    ...(gap > 0 ? [cells(`${"⋯".padStart(digits + 1)}   ${count(gap, "line")}`, muted(palette))] : []),
    ...above.map(indent),
    ...drawCode(row, inlineScar, options),
    ...below.map(indent),
  ];
}

function drawCode(row: Row, scar: ScarMark | undefined, options: RowOptions): ScreenLine[] {
  const { palette, digits, search } = options;
  const isSeen = row.hunk !== undefined && options.seen.has(row.hunk.id);
  const codeOptions = { palette, isSeen, search, mask: options.maskOf(row), scar: scar && scarStyle(scar, palette) };
  const base = baseStyleOf(row, codeOptions);
  const [width, height] = [Math.max(2, options.width - digits - GUTTER), Math.max(2, options.height - 2)];

  const parts = wrap(codeOf(row, codeOptions, width * height + 1), width);
  if (parts.length > height) {
    parts.splice(height - 1, Infinity, cells(`… ${row.text.length} characters in all`, { ...base, bold: true }));
  }

  const isCursor = row === options.cursor;
  const bar = cells(row.hunk === options.hunk ? "▎" : " ", { color: palette.accent });
  const own = row.kind === "kept" || isSeen ? muted(palette) : { color: palette[row.kind] };
  const number = String(row.kind === "removed" ? row.old : row.line).padStart(digits);
  const numberStyle = isCursor ? { color: palette.accent, inverse: true, bold: true } : own;
  return parts.map((part, index) => [
    ...bar,
    ...cells(index === 0 ? number : " ".repeat(digits), numberStyle),
    ...(isCursor && index === 0
      ? cells("▸", { color: palette.accent })
      : cells(isSeen && index === 0 ? "✓" : " ", { color: palette.added })),
    ...cells(`${index === 0 ? SIGNS[row.kind] : "↪"} `, { ...base, ...(index === 0 ? own : muted(palette)) }),
    ...fit(part, width, base),
  ]);
}

function scarStyle({ kind }: ScarMark, palette: Palette) {
  return { color: palette[kind], inverse: true, bold: true };
}

export function drawScar(scar: ScarMark, palette: Palette, width: number): ScreenLine[] {
  return wrap(cells(formatScar(scar), scarStyle(scar, palette)), Math.max(2, width));
}

export function drawFinding(finding: PlacedFinding, palette: Palette, width: number): ScreenLine[] {
  const { rule, reason, edited } = finding;
  const { label, style: own } = severityOf(rule.severity, palette);
  const style = edited ? muted(palette) : own;
  const title = cells(`${label}  ${titleOf(finding)}`, { ...style, bold: true });
  const texts = [
    [...title, ...cells(edited ? "  (edited since)" : "", style)],
    ...(reason ? [cells(reason, edited ? style : {})] : []),
    ...evidenceLines(finding).map((line) => cells(line, muted(palette))),
  ];
  return texts.flatMap((text) => wrap(text, Math.max(2, width - 2))).map((line) => [...cells("┃ ", style), ...line]);
}
