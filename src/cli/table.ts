import { colors } from "./terminal";

/** Each column is its title and then its cells. They hold figures, but for the last, which is text of any width. */
export function renderTable(columns: string[][]): string[] {
  const widths = columns.map((cells) => cells.reduce((widest, cell) => Math.max(widest, cell.length), 0));
  const lineAt = (row: number) =>
    columns
      .map((cells, column) => (cells[row] ?? "").padStart(column < columns.length - 1 ? (widths[column] ?? 0) : 0))
      .join("  ");
  return (columns[0] ?? []).map((_, row) => (row === 0 ? colors.bold(lineAt(row)) : lineAt(row)));
}
