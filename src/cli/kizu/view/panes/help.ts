import { COMMANDS, labelOf, titleOf } from "../config/bindings";
import { cells, fit, wrap, type ScreenLine } from "../tty/cells";
import type { View } from "../view";

/** Every key as it is bound now. */
export function helpLines({ config, palette }: View, width: number): ScreenLine[] {
  const rows = COMMANDS.map((command) => ({ command, keys: config.keys[command].map(labelOf).join(" ") }));
  const column = Math.min(Math.max(...rows.map(({ keys }) => keys.length)) + 2, Math.floor(width / 2));
  return rows.flatMap(({ command, keys }) =>
    wrap(cells(titleOf(command)), width - column).map((line, index) => [
      ...fit(cells(index === 0 ? keys : "", { color: palette.accent, bold: true }), column),
      ...line,
    ]),
  );
}
