import { KanzakiError } from "../../../../core/system/error";
import { commandFor, COMMANDS, parseKey, type Command } from "./bindings";
import { DEFAULT_CONFIG, type Config } from "./config";
import { COLOR_NAMES, parseColor } from "./palette";
import { readSettings, type Mistake, type Setting } from "./settings";

/** Where each command was given its keys. */
type BindingLines = Map<Command, number>;

/** Throws one error that lists every mistake with its line number. */
export function parseConfig(text: string, path: string): Config {
  const config = structuredClone(DEFAULT_CONFIG);
  const settings = readSettings(text);
  const lines: BindingLines = new Map();
  const mistakes = Array.isArray(settings)
    ? settings.flatMap((setting) => {
        const message = apply(setting, config, lines);
        return message ? { line: setting.line, message } : [];
      })
    : [settings];

  mistakes.push(...resolveKeyConflicts(config, lines));
  if (mistakes.length > 0) {
    const inOrder = mistakes.sort((a, b) => a.line - b.line);
    throw new KanzakiError("bad-input", inOrder.map(({ line, message }) => `${path}:${line}: ${message}`).join("\n"));
  }
  return config;
}

/** Applies a setting, or returns what is wrong with it. */
function apply({ name, value, line }: Setting, config: Config, lines: BindingLines): string | undefined {
  const [table, ...rest] = name;
  const entry = rest.join(".");
  if (rest.length > 0 && (table === "keys" || table === "colors") && /^(theme|editor|mouse)$/.test(entry)) {
    return `${entry} is no part of [${table}]. Move it to the top of the file.`;
  }
  if (rest.length > 0 && table === "keys") {
    return bind(entry, value, config, (command) => lines.set(command, line));
  }
  if (rest.length > 0 && table === "colors") {
    return color(entry, value, config);
  }

  switch (name.join(".")) {
    case "theme":
      return value === "auto" || value === "dark" || value === "light"
        ? void (config.theme = value)
        : 'theme should be "auto", "dark" or "light".';
    case "editor":
      return typeof value === "string" && value.trim()
        ? void (config.editor = value)
        : 'editor should be a command in quotes, such as "nvim".';
    case "mouse":
      return typeof value === "boolean"
        ? void (config.mouse = value)
        : "mouse should be true or false, without quotes.";
    default:
      return `There is no setting ${name.join(".")}. There are theme, editor, mouse, [keys] and [colors].`;
  }
}

function bind(name: string, value: unknown, config: Config, onBound: (command: Command) => void): string | undefined {
  const command = findName(COMMANDS, name);
  if (!command) {
    return `There is no action ${name}. There are: ${COMMANDS.map(snakeCase).join(", ")}.`;
  }
  const texts: unknown[] = [value].flat();
  const keys = texts.map((text) => (typeof text === "string" ? parseKey(text) : undefined));
  if (keys.includes(undefined)) {
    const wrong = formatValue(texts[keys.indexOf(undefined)]);
    return `${wrong} is not a key that can be bound. Write one such as "x", "X", "ctrl+x", "alt+x", "space", "left" or "f5".`;
  }
  config.keys[command] = keys.filter((key) => key !== undefined);
  onBound(command);
}

function color(name: string, value: unknown, config: Config): string | undefined {
  const known = findName(COLOR_NAMES, name);
  if (!known) {
    return `There is no colour ${name}. There are: ${COLOR_NAMES.map(snakeCase).join(", ")}.`;
  }
  config.colors[known] = parseColor(value);
  if (config.colors[known] === undefined && value !== "none") {
    return `${formatValue(value)} is not a colour. Write one such as "#1a7f37", "green", "bright-green", 22 or "none".`;
  }
}

/** Their keys are newer than some files that bind those, so they always give way. */
const NEWER_COMMANDS: Command[] = [
  "nextUnread",
  "lookForBugs",
  "chooseBase",
  "nextWorktree",
  "previousWorktree",
  "nextAnswer",
  "wholeAnswer",
  "reopen",
];

/** A key that the file binds is taken from its default action. It is a mistake if that action has no other key. */
function resolveKeyConflicts({ keys }: Config, lines: BindingLines): Mistake[] {
  return [...lines].flatMap(([command, line]) =>
    keys[command].flatMap((key) => {
      const other = commandFor({ ...keys, [command]: [] }, key);
      if (other && !lines.has(other) && (keys[other].length > 1 || NEWER_COMMANDS.includes(other))) {
        keys[other] = keys[other].filter((it) => it !== key);
      } else if (other && (lines.get(other) ?? 0) <= line) {
        const name = snakeCase(other);
        return { line, message: `"${key}" is also the key of ${name}. Give that another, or none with ${name} = [].` };
      }
      return [];
    }),
  );
}

function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Accepts both nextHunk, as the editor spells it, and next_hunk. */
function findName<Name extends string>(names: Name[], text: string): Name | undefined {
  return names.find((name) => name.toLowerCase() === text.toLowerCase().replace(/[-_]/g, ""));
}

function formatValue(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => (typeof part === "bigint" ? String(part) : part));
}
