import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { installFromConda } from "../../support/provide-program";
import { findProgram } from "./find-program";
import { installOnce } from "./shared-cache";

const version = "4.114.0";

export type Command = [program: string, ...args: string[]];

/** The command that runs code-server: the one on PATH, or else conda-forge's. */
export async function provideCodeServer(): Promise<Command | undefined> {
  if (process.platform === "win32") return undefined;

  const onPath = findProgram("code-server");
  if (onPath) return condaCommand(dirname(dirname(onPath))) ?? [onPath];

  try {
    return condaCommand(
      await installOnce(`code-server-${version}`, (prefix) => installFromConda(`code-server=${version}`, prefix)),
    );
  } catch (error) {
    console.log(`code-server is not on PATH, and micromamba could not install it (${(error as Error).message}).`);
    return undefined;
  }
}

/** conda-forge's own start script runs whichever `node` is first on PATH, which may be too old. */
function condaCommand(prefix: string): Command | undefined {
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  return existsSync(entry) ? [join(prefix, "bin/node"), entry] : undefined;
}
