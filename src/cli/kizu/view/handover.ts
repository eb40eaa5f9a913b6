// Passes the caller's variables to a new pane, which would otherwise have the terminal's and might use another model.
// Any user can read a command line, so keys and addresses travel in a private file.
import { existsSync, mkdtempSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROVIDER_NAMES } from "../../../core/models/providers";
import { KanzakiError } from "../../../core/system/error";
import { removeTree } from "../../../core/system/remove-tree";

/** These are not secret, and some are read before our code runs. */
const PASSED_AS_ARGUMENTS = [
  "PATH",
  "HOME",
  "EDITOR",
  "VISUAL",
  "NO_COLOR",
  "COLORFGBG",
  "XDG_CONFIG_HOME",
  "NODE_EXTRA_CA_CERTS",
];
const PASSED_IN_FILE = new RegExp(`^(KANZAKI|${PROVIDER_NAMES.join("|")})_|_PROXY$`, "i");
const START_WAIT_MS = 20_000;

/** `open` gets the words to put before the view's command. It resolves once the view has started. */
export async function handOver(env: NodeJS.ProcessEnv, open: (prefix: string[]) => Promise<unknown>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "kizu-"));
  const path = join(folder, "variables.json");
  const remove = () => removeTree(folder);
  // A signal, as from an agent that gives up waiting, would skip the `finally` and leave the keys on disk.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      remove();
      process.exit(128 + constants.signals[signal]);
    });
  }
  try {
    writeFileSync(path, JSON.stringify(Object.entries(env).filter(([name]) => PASSED_IN_FILE.test(name))), {
      mode: 0o600,
    });
    await open([
      "env",
      `KIZU_HANDOVER=${path}`,
      ...PASSED_AS_ARGUMENTS.flatMap((it) => (env[it] ? `${it}=${env[it]}` : [])),
    ]);
    for (const deadline = Date.now() + START_WAIT_MS; existsSync(path);) {
      if (Date.now() > deadline) {
        throw new KanzakiError("busy", "kizu did not start in the split. Open one yourself, and run kizu there.");
      }
      await sleep(20);
    }
  } finally {
    remove();
  }
}

export function takeOver(env: NodeJS.ProcessEnv): void {
  const path = env.KIZU_HANDOVER;
  if (path) {
    const variables = JSON.parse(readFileSync(path, "utf8")) as [string, string][];
    for (const name of ["KIZU_HANDOVER", ...Object.keys(env).filter((it) => PASSED_IN_FILE.test(it))]) {
      Reflect.deleteProperty(env, name);
    }
    Object.assign(env, Object.fromEntries(variables));
    unlinkSync(path);
  }
}
