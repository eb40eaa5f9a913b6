// All that reaches the screen passes through `cells`, so no text can send an escape sequence.
import stringWidth from "string-width";
import { printable } from "../../../../core/text/printable";
import type { Style } from "./style";

/** One character as the reader sees it: a grapheme. */
interface Cell {
  text: string;
  width: number;
  style: Style;
}

export type ScreenLine = Cell[];

const TAB_WIDTH = 4;
const INVISIBLE = /(\p{Default_Ignorable_Code_Point})/u;
// The build's target has no literal for this flag.
const EMOJI = new RegExp(String.raw`^\p{RGI_Emoji}$`, "v");
/** Japanese never starts a line with these. */
const CLOSING = /^[、。，．！？）」』】ー]/;
const MOST_WIDTHS = 20_000;
const graphemes = new Intl.Segmenter();
const widths = new Map<string, number>();

/** `styleAt` is asked with each character's offset in `text`. */
export function cells(text: string, styleAt: Style | ((offset: number) => Style) = {}): ScreenLine {
  const styleOf = typeof styleAt === "function" ? styleAt : () => styleAt;
  if (/^[ -~]*$/.test(text)) {
    return text.split("").map((character, offset) => ({ text: character, width: 1, style: styleOf(offset) }));
  }

  const line: ScreenLine = [];
  let column = 0;
  let offset = 0;
  for (const character of charactersOf(text)) {
    const style = styleOf(offset);
    const shown =
      character === "\t" ? cells(" ".repeat(TAB_WIDTH - (column % TAB_WIDTH)), style) : cellOf(character, style);
    line.push(...shown);
    column += widthOf(shown);
    offset += character.length;
  }
  return line;
}

/** The segmenter is slow, and Latin-1, arrows, boxes, kana and kanji need none. */
function charactersOf(text: string): string[] {
  return /^[\t -\xff\u2010-\u2027\u2190-\u27bf\u3001-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff]*$/.test(text)
    ? text.split("")
    : Array.from(graphemes.segment(text), ({ segment }) => splitOffInvisible(segment)).flat();
}

/**
 * Emoji and some scripts need invisible characters. After ASCII or in a run they can hide data, so
 * they are split off.
 */
function splitOffInvisible(character: string): string[] {
  const parts = character.split(INVISIBLE);
  const isShaped = (parts.length <= 3 && !/^[ -~]/.test(character)) || parts.length === 1 || EMOJI.test(character);
  return isShaped ? [character] : parts.filter(Boolean);
}

function cellOf(text: string, style: Style): ScreenLine {
  const width = widths.get(text) ?? (printable(text) === text ? stringWidth(text) : 0);
  if (widths.size < MOST_WIDTHS) {
    widths.set(text, width);
  }
  // A character of no width is shown as its code, because it may be the whole change.
  const spelled = () => text.replace(/./gsu, (it) => `\\u{${(it.codePointAt(0) ?? 0).toString(16)}}`);
  return width > 0 ? [{ text, width, style }] : cells(spelled(), { ...style, underline: true });
}

export function widthOf(line: ScreenLine): number {
  return line.reduce((sum, { width }) => sum + width, 0);
}

/** Exactly `width` columns: filled up, or cut with an ellipsis. */
export function fit(line: ScreenLine, width: number, fill: Style = {}, filler = " "): ScreenLine {
  const kept =
    widthOf(line) <= width ? line : [...take(line, width - 1), ...take(cells("…", line.at(-1)?.style), width)];
  return kept.concat(Array<Cell>(Math.max(0, width - widthOf(kept))).fill({ text: filler, width: 1, style: fill }));
}

/** Keeps the end, as suits a path. */
export function truncateStart(line: ScreenLine, width: number): ScreenLine {
  return widthOf(line) <= width ? line : fit(line.toReversed(), width).reverse();
}

/** `right` at the right edge. If both do not fit, `left` is cut. */
export function spread(left: ScreenLine, right: ScreenLine, width: number, fill: Style = {}, filler = " "): ScreenLine {
  return fit([...fit(left, Math.max(0, width - widthOf(right)), fill, filler), ...right], width);
}

function take(line: ScreenLine, width: number): ScreenLine {
  let used = 0;
  const end = line.findIndex((cell) => (used += cell.width) > width);
  return end === -1 ? line : line.slice(0, end);
}

/** At least one line. It breaks after a space if there is one near the edge. */
export function wrap(line: ScreenLine, width: number): ScreenLine[] {
  const lines: ScreenLine[] = [];
  for (let start = 0; start < line.length || lines.length === 0;) {
    const fitting = take(line.slice(start, start + width + 1), width);
    const afterSpace = start + fitting.length < line.length ? fitting.findLastIndex(({ text }) => text === " ") + 1 : 0;
    const atEdge = fitting.length - Number(CLOSING.test(line[start + fitting.length]?.text ?? ""));
    const count = Math.max(1, afterSpace > fitting.length * 0.6 ? afterSpace : atEdge);
    lines.push(line.slice(start, (start += count)));
  }
  return lines;
}

/** Prose, whose later lines keep the indentation of the first. */
export function paragraph(text: string, style: Style, width: number): ScreenLine[] {
  const indent = cells(" ".repeat(Math.min(text.length - text.trimStart().length, 8)));
  return wrap(cells(text.trimStart(), style), Math.max(1, width - indent.length)).map((line) => [...indent, ...line]);
}
