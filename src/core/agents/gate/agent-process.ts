// Tells whether an agent has crashed. No hook runs then, and no payload names the agent's process.
import { execFile } from "node:child_process";
import { hostname } from "node:os";
import { promisify } from "node:util";
import { writeDisposable } from "../../storage/write";
import { readIfPresent, removeIfPresent } from "../../system/files";
import { splitLines } from "../../text/lines";
import type { Session } from "../hooks/session";
import { gatePath } from "./folder";

/** Each living process with its parent. It is empty where there is no `ps`, as on Windows. */
async function listProcesses(): Promise<Map<string, string>> {
  const listing =
    process.platform === "win32" ? undefined : promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,stat="]);
  const rows = splitLines((await listing?.catch(() => undefined))?.stdout ?? "").map((row) => row.trim().split(/\s+/));
  return new Map(rows.flatMap(([pid = "", parent = "", state = ""]) => (state.startsWith("Z") ? [] : [[pid, parent]])));
}

/** Nearest first. */
async function ancestors(): Promise<string[]> {
  const parents = await listProcesses();
  const found = new Set([String(process.pid)]);
  found.forEach((pid) => found.add(parents.get(pid) ?? pid));
  return [...found].slice(1);
}

export async function noteAncestors(session: Session): Promise<void> {
  writeDisposable(gatePath(session, "work", "ancestors"), (await ancestors()).join(" "));
}

/** A shell or a launcher lives for one hook only, so the nearest ancestor that two hooks share is the agent. */
export async function identifyAgent(session: Session): Promise<void> {
  const path = gatePath(session, "work", "ancestors");
  const earlier = readIfPresent(path)?.toString().split(" ") ?? [];
  removeIfPresent(path);
  const pid = (await ancestors()).find((it) => earlier.includes(it));
  if (pid) {
    writeDisposable(gatePath(session, "work", "process"), `${pid} ${hostname()}`);
  }
}

/** False if that is not known. */
export async function hasExited(session: Session): Promise<boolean> {
  const [pid = "", host] =
    readIfPresent(gatePath(session, "work", "process"))
      ?.toString()
      .split(" ") ?? [];
  const processes = host === hostname() ? await listProcesses() : new Map();
  return processes.size > 0 && !processes.has(pid);
}
