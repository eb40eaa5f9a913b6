import { Chalk, supportsColor, type ForegroundColorName } from "chalk";
import type { ScreenLine } from "./cells";
import type { Color, Style } from "./style";

const MODIFIERS = ["bold", "dim", "inverse", "underline"] as const;

/** 0 for no colours, 1 for sixteen, 2 for 256 and 3 for all. */
export const colorLevel = process.env.NO_COLOR || !supportsColor ? 0 : supportsColor.level;

// Level 1 even with NO_COLOR, because the cursor needs bold and inverse.
const chalk = new Chalk({ level: colorLevel || 1 });

export function paint(line: ScreenLine): string {
  const runs: { text: string; style: Style }[] = [];
  for (const { text, style } of line) {
    const last = runs.at(-1);
    if (last && isSame(last.style, style)) {
      last.text += text;
    } else {
      runs.push({ text, style });
    }
  }
  return runs.map(({ text, style }) => brushFor(style)(text)).join("");
}

function isSame(one: Style, other: Style): boolean {
  return (
    one === other ||
    (one.color === other.color && one.background === other.background && MODIFIERS.every((it) => one[it] === other[it]))
  );
}

function brushFor(style: Style) {
  const [color, background] = [style.color, style.background].map((it) => (colorLevel === 2 ? nearestOf256(it) : it));
  let brush = MODIFIERS.reduce((result, name) => (style[name] ? result[name] : result), chalk);
  if (color !== undefined) {
    brush = typeof color === "number" ? brush.ansi256(color) : isHex(color) ? brush.hex(color) : brush[color];
  }
  if (typeof background === "string") {
    const name =
      `bg${background.charAt(0).toUpperCase()}${background.slice(1)}` as `bg${Capitalize<ForegroundColorName>}`;
    return isHex(background) ? brush.bgHex(background) : brush[name];
  }
  return background === undefined ? brush : brush.bgAnsi256(background);
}

/**
 * Chalk assumes that the six levels of the 256 colours are evenly spaced, which makes colours pale.
 * Its greys are right.
 */
function nearestOf256(color: Color | undefined): Color | undefined {
  if (typeof color !== "string" || !isHex(color) || /^#(..)\1\1$/.test(color)) {
    return color;
  }
  const [red = 0, green = 0, blue = 0] = [1, 3, 5]
    .map((start) => parseInt(color.slice(start, start + 2), 16))
    .map((value) => [48, 115, 155, 195, 235].filter((threshold) => value >= threshold).length);
  return 16 + 36 * red + 6 * green + blue;
}

function isHex(color: string): color is `#${string}` {
  return color.startsWith("#");
}
