// On Windows the editor's executable is a GUI program, which gets no keys from a terminal. Node itself does.
import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { engines } from "../../../../package.json";
import { findProgram } from "./shell";

const REPORT = "process.versions.node + ' ' + process.execPath";

/** The Node on the PATH, if it is new enough. It is asked for its own path, as the PATH may hold only a shim. */
export async function findConsoleNode(env = process.env): Promise<string | undefined> {
  const node = findProgram("node", env);
  if (node === undefined) {
    return undefined;
  }
  try {
    const { stdout } = await promisify(execFile)(node, ["--print", REPORT], {
      cwd: dirname(node),
      env,
      timeout: 10_000,
      windowsHide: true,
    });
    const [, version = "0", path] = /^([\d.]+) (.+)/.exec(stdout) ?? [];
    return version.localeCompare(engines.node.replace(">=", ""), "en", { numeric: true }) >= 0 ? path : undefined;
  } catch {
    return undefined;
  }
}
