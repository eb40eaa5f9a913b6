import type { Palette } from "../config/palette";
import { TOKENS } from "../highlight/tokens";
import type { Row } from "../rows";
import { cells, type ScreenLine } from "../tty/cells";
import type { Style } from "../tty/style";
import { changedWords } from "./changed-words";
import { muted } from "./styles";

interface CodeOptions {
  palette: Palette;
  /** From the highlighter. */
  mask: string;
  isSeen: boolean;
  /** Takes the place of the row's own colours. */
  scar: Style | undefined;
  search: RegExp | undefined;
}

/** A row's background and text colour. A hunk that was seen loses its tint. */
export function baseStyleOf({ kind }: Row, { palette, isSeen }: CodeOptions): Style {
  if (kind === "kept" || isSeen) {
    return isSeen ? muted(palette) : {};
  }
  const background = palette[`${kind}Background`];
  return { background, color: background === undefined ? palette[kind] : palette.text };
}

/** The first `limit` characters of a row, with its syntax, its changed words and the search's matches. */
export function codeOf(row: Row, options: CodeOptions, limit: number): ScreenLine {
  const { palette, mask, isSeen, scar, search } = options;
  const text = row.text.slice(0, limit);
  const base = baseStyleOf(row, options);
  const hasSyntax = !isSeen && (row.kind === "kept" || base.background !== undefined);
  const changed = isSeen ? "" : changedWords(row);
  const word = row.kind === "kept" ? undefined : palette[`${row.kind}Word`];
  const matches = search ? [...text.matchAll(search)] : [];
  const indent = text.length - text.trimStart().length;

  const code = cells(text, (offset) => {
    if (matches.some(({ index, 0: { length } }) => offset >= index && offset < index + length)) {
      return { color: palette.match, inverse: !scar, underline: true, bold: true };
    }
    if (scar && offset >= indent) {
      return scar;
    }
    const token = hasSyntax ? TOKENS[mask.charAt(offset)]?.color : undefined;
    const style = token ? { ...base, color: palette[token] ?? base.color } : base;
    const emphasis = word === undefined ? { underline: true } : { background: word };
    return changed[offset] === "x" ? { ...style, ...emphasis } : style;
  });
  const isEndChanged = row.kind === "added" && row.counterpart === row.text;
  return isEndChanged
    ? [...code, ...cells("  (its line end or encoding changed)", { ...base, ...muted(palette) })]
    : code;
}
