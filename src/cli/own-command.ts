import { extname, join, resolve } from "node:path";

/** What starts this copy of a command. Under a launcher, our own executable may be the editor's. */
export function ownCommand(name: "kanzaki" | "kizu"): string[] {
  const { KIZU_LAUNCHER } = process.env;
  return KIZU_LAUNCHER
    ? [resolve(KIZU_LAUNCHER, "..", name + extname(KIZU_LAUNCHER))]
    : [process.execPath, join(__dirname, `${name}.js`)];
}
