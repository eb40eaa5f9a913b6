import { emitKeypressEvents, type Interface, type Key as Keypress } from "node:readline";
import type { Readable } from "node:stream";

export interface Key {
  kind: "key";
  /** As the configuration spells it: "a", "R", "space", "ctrl+d" or "shift+tab". */
  name: string;
  text: string | undefined;
  keypress: Keypress;
}

interface Mouse {
  kind: "mouse";
  action: "click" | "up" | "down";
  column: number;
  row: number;
}

/** What the user does. */
export type Input = Key | Mouse | { kind: "paste"; text: string };

/** What the terminal sends without a key press. */
export type TerminalEvent = { kind: "background"; isLight: boolean } | { kind: "focus" };

/** Node splits these escape sequences into key presses. UNFINISHED matches their beginnings, so they can be joined. */
/* eslint-disable no-control-regex */
const UNFINISHED = /^\x1b(\[<[\d;]{0,20}|\](1|11|11;[^\x07\x1b]{0,40})?)$/;
const MOUSE = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/;
const BACKGROUND = /^\x1b\]11;rgba?:(\w+)\/(\w+)\/(\w+)/;
/* eslint-enable no-control-regex */

const MOUSE_ACTIONS: Record<string, Mouse["action"]> = { 0: "click", 64: "up", 65: "down" };
const ESCAPE_WAIT_MS = 50;

export function isKey(input: Input, ...names: string[]): boolean {
  return input.kind === "key" && names.includes(input.name);
}

export function readInput(stream: Readable, emit: (event: Input | TerminalEvent) => void): void {
  let unfinished = "";
  let pasted: string | undefined;

  emitKeypressEvents(stream, { escapeCodeTimeout: ESCAPE_WAIT_MS } as unknown as Interface);
  stream.on("keypress", (text: string | undefined, keypress: Keypress) => {
    const { name, sequence = "" } = keypress;
    if (name === "paste-start") {
      pasted = "";
    } else if (name === "paste-end") {
      emit({ kind: "paste", text: pasted ?? "" });
      pasted = undefined;
    } else if (pasted !== undefined) {
      pasted += sequence;
    } else {
      const whole = unfinished + sequence;
      unfinished = UNFINISHED.test(whole) ? whole : "";
      const events = unfinished ? [] : (eventsIn(whole) ?? [{ kind: "key", name: nameOf(keypress), text, keypress }]);
      events.forEach(emit);
    }
  });
}

/** The events of an escape sequence. Nothing if it is an ordinary key. */
function eventsIn(sequence: string): (Input | TerminalEvent)[] | undefined {
  const [isMouse, button = "", column, row, end] = MOUSE.exec(sequence) ?? [];
  if (isMouse) {
    const action = end === "M" && MOUSE_ACTIONS[button];
    return action ? [{ kind: "mouse", action, column: Number(column) - 1, row: Number(row) - 1 }] : [];
  }
  const [isBackground, ...channels] = BACKGROUND.exec(sequence) ?? [];
  if (isBackground) {
    const [red = 0, green = 0, blue = 0] = channels.map((hex) => parseInt(hex, 16) / (16 ** hex.length - 1));
    return [{ kind: "background", isLight: 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 }];
  }
  return sequence === "\x1b[I" ? [{ kind: "focus" }] : sequence === "\x1b[O" ? [] : undefined;
}

function nameOf({ name = "", sequence = "", ctrl, meta, shift }: Keypress): string {
  // A Japanese input method that was left on types "ｊ" for "j".
  const typed = (meta ? sequence.slice(1) : sequence).normalize("NFKC");
  const isCharacter = /^\P{Cc}$/u.test(typed);
  const base = isCharacter ? typed.replace(" ", "space") : name.replace("return", "enter");
  return [ctrl && "ctrl", meta && name !== "escape" && "alt", shift && !isCharacter && "shift", base]
    .filter(Boolean)
    .join("+");
}
