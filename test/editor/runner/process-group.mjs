import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";

const isWindows = process.platform === "win32";

// By default a signal ends Node without running its exit listeners.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Runs Node in a process group of its own, so that whatever it starts ends with it. */
export async function runProcessGroup(args, env, deadlineSeconds) {
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "inherit"], detached: !isWindows });
  const kill = () => killGroup(child);
  const deadline = AbortSignal.timeout(deadlineSeconds * 1000);
  deadline.addEventListener("abort", kill);
  process.prependListener("exit", kill);

  const [code, signal] = await once(child, "exit");
  deadline.removeEventListener("abort", kill);
  process.off("exit", kill);
  kill();
  return { status: code ?? signal, timedOut: deadline.aborted };
}

function killGroup({ pid, exitCode }) {
  if (isWindows) {
    if (exitCode === null) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing was left of the group.
  }
}
