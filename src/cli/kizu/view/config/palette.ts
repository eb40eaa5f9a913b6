import type { Color } from "../tty/style";

/** The tints are chosen so that they stay green and red when they are rounded to 256 colours. */
const DARK = {
  added: "#6fcf7c",
  removed: "#f47c7c",
  addedBackground: "#10311a",
  removedBackground: "#401519",
  addedWord: "#195f2c",
  removedWord: "#7f2329",
  /** For text on a tinted background, where the terminal's own colour may be unreadable. */
  text: "#e4e7eb",
  selection: "#3a3a3a",
  accent: "#62aef5",
  muted: "#8a8a8a",
  error: "#f47c7c",
  warning: "#e5b95c",
  match: "#e5b95c",
  ask: "#62aef5",
  reject: "#f47c7c",
  free: "#e5b95c",
  keyword: "#d69bf0",
  string: "#a3d3f5",
  number: "#f2ad73",
  comment: "#98a0ab",
  function: "#7cb8ff",
  type: "#ebcf8a",
  property: "#72d0cc",
} satisfies Record<string, Color>;

export type ColorName = keyof typeof DARK;

/** Where a colour is missing, the terminal's own stays. */
export type Palette = Partial<Record<ColorName, Color>>;

const LIGHT: Required<Palette> = {
  added: "#17752f",
  removed: "#c0222c",
  addedBackground: "#dcfae0",
  removedBackground: "#ffe4e4",
  addedWord: "#a8ecb0",
  removedWord: "#ffb2b2",
  text: "#1f2328",
  selection: "#dedede",
  accent: "#0b62c9",
  muted: "#707070",
  error: "#c0222c",
  warning: "#936000",
  match: "#936000",
  ask: "#0b62c9",
  reject: "#c0222c",
  free: "#936000",
  keyword: "#9426b0",
  string: "#12457f",
  number: "#a64b00",
  comment: "#626b76",
  function: "#1a56d6",
  type: "#805800",
  property: "#08706e",
};

/** Sixteen colours have no tints, so changed lines are green and red as in git. */
const BASIC: Palette = {
  added: "green",
  removed: "red",
  accent: "cyan",
  error: "red",
  warning: "yellow",
  match: "yellow",
  ask: "cyan",
  reject: "red",
  free: "yellow",
  keyword: "magenta",
  string: "cyan",
  number: "yellow",
};

export const COLOR_NAMES = Object.keys(DARK) as ColorName[];

export function paletteFor(colorLevel: number, isLight: boolean, own: Palette): Palette {
  // With 256 colours, the two dark greens would round to the same one.
  const dark = colorLevel === 2 ? { ...DARK, addedWord: 28 } : DARK;
  return colorLevel === 0 ? {} : { ...(colorLevel === 1 ? BASIC : isLight ? LIGHT : dark), ...own };
}

const ANSI_NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

export function parseColor(value: unknown): Color | undefined {
  const text = typeof value === "string" || typeof value === "number" ? String(value).toLowerCase() : "";
  const [, bright, name = ""] = /^(bright[-_ ]?)?([a-z]+)$/.exec(text) ?? [];
  if (ANSI_NAMES.includes(name)) {
    return `${name}${bright ? "Bright" : ""}` as Color;
  }
  if (/^\d+$/.test(text) && Number(text) < 256) {
    return Number(text);
  }
  const hex = text.length === "#rgb".length ? text.replace(/\w/g, "$&$&") : text;
  return /^#[0-9a-f]{6}$/.test(hex) ? (hex as Color) : undefined;
}
