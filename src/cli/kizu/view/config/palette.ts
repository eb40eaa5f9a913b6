import type { Color } from "../tty/style";

interface Shades {
  dark: Color;
  light: Color;
  /** Sixteen colours have no tints, so changed lines are green and red as in git. */
  basic?: Color;
}

/** The tints are chosen so that they stay green and red when they are rounded to 256 colours. */
const COLORS = {
  added: { dark: "#6fcf7c", light: "#17752f", basic: "green" },
  removed: { dark: "#f47c7c", light: "#c0222c", basic: "red" },
  addedBackground: { dark: "#10311a", light: "#dcfae0" },
  removedBackground: { dark: "#401519", light: "#ffe4e4" },
  addedWord: { dark: "#195f2c", light: "#a8ecb0" },
  removedWord: { dark: "#7f2329", light: "#ffb2b2" },
  /** For text on a tinted background, where the terminal's own colour may be unreadable. */
  text: { dark: "#e4e7eb", light: "#1f2328" },
  selection: { dark: "#3a3a3a", light: "#dedede" },
  accent: { dark: "#62aef5", light: "#0b62c9", basic: "cyan" },
  muted: { dark: "#8a8a8a", light: "#707070" },
  error: { dark: "#f47c7c", light: "#c0222c", basic: "red" },
  warning: { dark: "#e5b95c", light: "#936000", basic: "yellow" },
  match: { dark: "#e5b95c", light: "#936000", basic: "yellow" },
  ask: { dark: "#62aef5", light: "#0b62c9", basic: "cyan" },
  reject: { dark: "#f47c7c", light: "#c0222c", basic: "red" },
  free: { dark: "#e5b95c", light: "#936000", basic: "yellow" },
  keyword: { dark: "#d69bf0", light: "#9426b0", basic: "magenta" },
  string: { dark: "#a3d3f5", light: "#12457f", basic: "cyan" },
  number: { dark: "#f2ad73", light: "#a64b00", basic: "yellow" },
  comment: { dark: "#98a0ab", light: "#626b76" },
  function: { dark: "#7cb8ff", light: "#1a56d6" },
  type: { dark: "#ebcf8a", light: "#805800" },
  property: { dark: "#72d0cc", light: "#08706e" },
} satisfies Record<string, Shades>;

export type ColorName = keyof typeof COLORS;

/** Where a colour is missing, the terminal's own stays. */
export type Palette = Partial<Record<ColorName, Color>>;

export const COLOR_NAMES = Object.keys(COLORS) as ColorName[];

export function paletteFor(colorLevel: number, isLight: boolean, own: Palette): Palette {
  const theme = colorLevel === 1 ? "basic" : isLight ? "light" : "dark";
  const palette: Palette = Object.fromEntries(Object.entries<Shades>(COLORS).map(([name, it]) => [name, it[theme]]));
  // With 256 colours, the two dark greens would round to the same one.
  const correction = colorLevel === 2 && !isLight ? { addedWord: 28 } : {};
  return colorLevel === 0 ? {} : { ...palette, ...correction, ...own };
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
