import { ACTIONS, type Action } from "../../../../core/watch/actions";

/** The commands that only the terminal view has. It shares `ACTIONS` with the editor. */
const OWN = {
  down: { keys: ["down", "J"], title: "Go down a line" },
  up: { keys: ["up", "K"], title: "Go up a line" },
  pageDown: { keys: ["pagedown", "ctrl+d"], title: "Go down a page" },
  pageUp: { keys: ["pageup", "ctrl+u"], title: "Go up a page" },
  top: { keys: ["g", "home"], title: "Go to the top of the diff" },
  bottom: { keys: ["G", "end"], title: "Go to the end of the diff" },
  wholeFile: { keys: ["w"], title: "Show the whole file, or only what changed" },
  search: { keys: ["/"], title: "Search all the diffs" },
  nextMatch: { keys: ["n"], title: "Go to the next match" },
  previousMatch: { keys: ["N"], title: "Go to the previous match" },
  report: { keys: ["V"], title: "Show the review's whole report" },
  nextAnswer: { keys: ["A"], title: "Show the latest answer to a scar, or the one before it" },
  wholeAnswer: { keys: ["enter"], title: "Show all of the answer, and of what changed there" },
  reopen: { keys: ["o"], title: "Reopen the answered scar with a reply" },
  cancel: { keys: ["escape"], title: "Stop the review, end the search, or hide the answer or the review's summary" },
  redraw: { keys: ["ctrl+l"], title: "Read everything again, and redraw" },
  suspend: { keys: ["ctrl+z"], title: "Go back to the shell until fg" },
  quit: { keys: ["q"], title: "Quit" },
};

export type Command = Action | keyof typeof OWN;

/** The keys of each command. */
export type Bindings = Record<Command, string[]>;

const isAction = (command: Command): command is Action => command in ACTIONS;

export const COMMANDS = [...Object.keys(ACTIONS), ...Object.keys(OWN)] as Command[];

export const DEFAULT_BINDINGS = Object.fromEntries(
  COMMANDS.map((command) => [command, isAction(command) ? [ACTIONS[command].key] : OWN[command].keys]),
) as Bindings;

export function titleOf(command: Command): string {
  return isAction(command) ? ACTIONS[command].title() : OWN[command].title;
}

export function commandFor(bindings: Bindings, key: string): Command | undefined {
  return COMMANDS.find((command) => bindings[command].includes(key));
}

const NAMED = /^(up|down|left|right|home|end|pageup|pagedown|insert|delete|f([1-9]|1[0-2]))$/;
const ALIASES: Record<string, string> = {
  esc: "escape",
  return: "enter",
  pgup: "pageup",
  pgdn: "pagedown",
  " ": "space",
};

/** A key as `readInput` names it. Nothing for one that a terminal cannot tell from others. */
export function parseKey(text: string): string | undefined {
  const [, prefix = "", last = ""] = /^((?:(?:ctrl|alt|shift)[+-])*)(.+)$/iu.exec(text.normalize("NFKC")) ?? [];
  const [ctrl, alt, shift] = ["ctrl", "alt", "shift"].map((it) => prefix.toLowerCase().includes(it) && it);
  const name = new Map(Object.entries(ALIASES)).get(last.toLowerCase()) ?? last.toLowerCase();
  const spelled = (...parts: unknown[]) => parts.filter(Boolean).join("+");

  if (NAMED.test(name)) {
    return spelled(ctrl, alt, shift, name);
  }
  if (/^(space|tab|enter|escape|backspace)$/.test(name)) {
    return !prefix || (name === "tab" && !ctrl && !alt) ? spelled(shift, name) : undefined;
  }
  if (ctrl) {
    // H, I, J and M arrive as backspace, tab and enter, and C always quits.
    return /^[abd-gkln-z]$/.test(name) && !shift ? spelled(ctrl, alt, name) : undefined;
  }
  return (shift ? /^\p{L}$/u : /^\P{Cc}$/u).test(last) ? spelled(alt, shift ? last.toUpperCase() : last) : undefined;
}

const SYMBOLS: Record<string, string> = { left: "←", right: "→", up: "↑", down: "↓", escape: "esc" };

export function labelOf(key: string | undefined): string {
  return key === undefined ? "(no key)" : (SYMBOLS[key] ?? key);
}
