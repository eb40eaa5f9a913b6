// Adds the review to a hook manager's settings.
import { isUtf8 } from "node:buffer";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { t } from "@vscode/l10n";
import { isOutside, pathFrom, readIfPresent, realPath } from "../system/files";
import { formatOf, type Format, type Keys, type Setting } from "./settings-formats";
import type { Manager } from "./managers";
import { ManualStep } from "../system/manual-step";
import { runsReview, REVIEW_COMMAND } from "./script";

/** As version 0.1.0 wrote it for lefthook. */
const OLD_COMMAND = /PATH="node_modules\/\.bin:\$PATH" kanzaki check$/m;

const unknownCommand = () => t`<the command that is there>`;

export interface SettingsEdit {
  manager: Manager;
  path: string;
  /** Absent when the file needs no edit. */
  text?: string;
}

export function findSettings(root: string, manager: Manager, hook = ""): string | undefined {
  const chosen = manager.fileInHook?.exec(hook)?.[1];
  return (chosen ? [chosen] : manager.files)
    .map((file) => resolve(root, file))
    .find((path) => {
      const text = readIfPresent(path)?.toString();
      const keys = ownKeys(root, path, manager);
      return text !== undefined && (keys.length === 0 || valueAt(tryRead(formatOf(path, text), text), keys));
    });
}

/** Throws a `ManualStep` unless the review, and nothing else, can be added. */
export function planEdit(root: string, manager: Manager, path: string): SettingsEdit {
  const bytes = readIfPresent(path) ?? Buffer.alloc(0);
  const text = bytes.toString();
  const format = formatOf(path, text);
  const settings = tryRead(format, text);
  const section = [...ownKeys(root, path, manager), ...manager.section];
  const old = valueAt(settings, section);
  const isEditable = isUtf8(bytes) && realPath(path) === path && !isOutside(pathFrom(root, path)) && !manager.signWith;

  if (settings === undefined ? runsReview(text) : hasReview(old)) {
    const upgraded = isEditable ? text.replace(OLD_COMMAND, () => REVIEW_COMMAND) : text;
    return { manager, path, text: upgraded === text ? undefined : upgraded };
  }
  const { keys, value } = manager.review(settings === undefined ? unknownCommand() : old, text);
  const setting = { keys: [...section, ...keys], value };
  const edited = isEditable && settings !== undefined ? format.write(text, setting) : undefined;
  if (edited === undefined || !isDeepStrictEqual(tryRead(format, edited), withSetting(settings, setting))) {
    throw manualStep(manager, path, format.print(setting));
  }
  return { manager, path, text: edited };
}

/** For a manager whose hook is there, but whose settings are not at the root. */
export function settingsNotFound(manager: Manager): ManualStep {
  const { keys, value } = manager.review(unknownCommand(), "");
  const lines = formatOf(manager.files[0] ?? "", "").print({ keys: [...manager.section, ...keys], value });
  return manualStep(manager, t`its settings`, lines);
}

function manualStep({ name, signWith }: Manager, place: string, lines: string): ManualStep {
  const next = signWith ?? t`its install`;
  const message = t`${name} writes the pre-commit hook, so the review was not added. Add these lines to ${place}, keeping what is there, and then run ${next}:`;
  return new ManualStep(message, lines);
}

function ownKeys(root: string, path: string, { name }: Manager): Keys {
  return path === join(root, "package.json") ? [name] : [];
}

function hasReview(section: unknown): boolean {
  return /\bkanzaki(\.js)?\W+check\b|"id":"kanzaki"|"kanzaki":/.test(JSON.stringify(section ?? null));
}

function tryRead(format: Format, text: string): unknown {
  try {
    return format.read(text);
  } catch {
    return undefined;
  }
}

function valueAt(settings: unknown, keys: Keys): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], settings);
}

function withSetting(settings: unknown, { keys: [key, ...keys], value }: Setting): unknown {
  if (key === undefined) {
    return value;
  }
  const inner = withSetting(valueAt(settings, [key]), { keys, value });
  return typeof key === "number"
    ? [...(Array.isArray(settings) ? (settings as unknown[]) : []), inner]
    : { ...(settings as object), [key]: inner };
}
