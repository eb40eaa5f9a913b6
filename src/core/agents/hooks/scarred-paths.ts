// The scar records can be large, so a hook reads them only when their file has changed.
import { existsSync, readFileSync, statSync } from "node:fs";
import { readRecords, recordsPath } from "../../scars/records";
import { writeDisposable } from "../../storage/write";
import { scarMark, sessionPath, type Session } from "./session";

/** The files with open scars, and those of them with a scar that the agent has not been told about. */
interface ScarredPaths {
  open: string[];
  unreported: string[];
}

export function scarredPaths(session: Session): ScarredPaths {
  const cachePath = sessionPath(session, "turn", "records");
  const version = versionOf(recordsPath(session.gitDir));
  if (existsSync(cachePath)) {
    const [cachedVersion, ...open] = readFileSync(cachePath, "utf8").split("\0");
    if (cachedVersion === version) {
      return { open, unreported: [] };
    }
  }

  const records = readRecords(session.gitDir).filter(({ state }) => state === "open");
  const open = records.map((record) => record.path);
  const unreported = records.filter((record) => !existsSync(scarMark(session, "told", record))).map((it) => it.path);
  if (unreported.length === 0) {
    writeDisposable(cachePath, [version, ...open].join("\0"));
  }
  return { open, unreported };
}

function versionOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.mtimeMs].join();
}
