// Turns what `tmux capture-pane -e` prints into a page with one box for each cell.
import stringWidth from "string-width";

export const THEMES = {
  dark: { background: "#16181d", color: "#d8dbe0" },
  light: { background: "#ffffff", color: "#24292f" },
};

const SIXTEEN = "000 c33 3a3 b80 36d a4b 2aa ccc 777 f55 5d5 ed4 69f d7e 5dd fff".split(" ");

interface Pen {
  color?: string;
  background?: string;
  /** SGR numbers: 1 bold, 2 dim, 4 underline, 7 inverse. */
  on: Set<number>;
}

export function pageOf(capture: string, theme: keyof typeof THEMES): string {
  const ground = THEMES[theme];
  const pen: Pen = { on: new Set() };
  const box = (character: string) => {
    const colors = [pen.color ?? ground.color, pen.background ?? ground.background];
    const [color, background] = pen.on.has(7) ? colors.reverse() : colors;
    const style = [
      `width:${9 * stringWidth(character)}px;background:${background}`,
      `color:color-mix(in srgb,${color} ${pen.on.has(2) ? 60 : 100}%,transparent)`,
      pen.on.has(1) ? "font-weight:bold" : "",
      pen.on.has(4) ? "text-decoration:underline" : "",
    ];
    return `<span style="${style.join(";")}">${character.replace(/[<&]/, (it) => `&#${it.charCodeAt(0)};`)}</span>`;
  };
  const boxes = (text: string) => Array.from(new Intl.Segmenter().segment(text), (it) => box(it.segment)).join("");

  const lines = capture
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => {
      // eslint-disable-next-line no-control-regex
      const parts = line.split(/\x1b\[([\d;]*)m/);
      return `<div>${parts.map((part, index) => (index % 2 === 0 ? boxes(part) : (change(pen, part), ""))).join("")}</div>`;
    });
  return `<meta charset="utf-8"><style>
    main { display: inline-block; padding: 12px; background: ${ground.background}; }
    div { display: flex; height: 18px; font: 15px/18px "DejaVu Sans Mono", "Noto Sans Mono CJK JP", monospace; }
    span { flex: none; white-space: pre; text-align: center; }
  </style><main>${lines.join("")}</main>`;
}

function change(pen: Pen, parameters: string): void {
  for (const codes = parameters.split(";").map(Number); codes.length > 0;) {
    const code = codes.shift()!;
    const side = [4, 10].includes(Math.floor(code / 10)) ? "background" : "color";
    if (code === 0) {
      Object.assign(pen, { color: undefined, background: undefined, on: new Set() });
    } else if (code < 10) {
      pen.on.add(code);
    } else if (code < 30) {
      [code - 20, ...(code === 22 ? [1] : [])].forEach((it) => pen.on.delete(it));
    } else if (code % 10 === 8) {
      pen[side] = codes.shift() === 2 ? `rgb(${codes.splice(0, 3)})` : indexed(codes.shift()!);
    } else {
      pen[side] = code % 10 === 9 ? undefined : indexed((code % 10) + (code >= 90 ? 8 : 0));
    }
  }
}

function indexed(index: number): string {
  const level = (place: number) => [0, 95, 135, 175, 215, 255][Math.floor((index - 16) / place) % 6];
  const channels = index < 232 ? [36, 6, 1].map(level) : Array(3).fill(8 + (index - 232) * 10);
  return index < 16 ? `#${SIXTEEN[index]}` : `rgb(${channels})`;
}
