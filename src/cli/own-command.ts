import { extname, join, resolve } from "node:path";

/** The words that start this copy of a command. A launcher is preferred, because `execPath` may be the editor. */
export function ownCommand(name: "kanzaki" | "kizu"): string[] {
  const { KIZU_LAUNCHER } = process.env;
  return KIZU_LAUNCHER
    ? [resolve(KIZU_LAUNCHER, "..", name + extname(KIZU_LAUNCHER))]
    : [process.execPath, join(__dirname, `${name}.js`)];
}
