// Scar records can hold a long history. They are read after an edit only if they have changed since the last one.
import { existsSync, readFileSync, statSync } from "node:fs";
import { recordsPath } from "../../scars/records-path";
import { writeDisposable } from "../../storage/write";
import { scarMark, sessionPath, type Session } from "./session";

/** Of the files with open scars: all, and those with one that the agent has not been told of. */
interface ScarredPaths {
  open: string[];
  untold: string[];
}

export async function scarredPaths(session: Session): Promise<ScarredPaths> {
  const memo = sessionPath(session, "turn", "records");
  const stamp = stampOf(recordsPath(session.gitDir));
  if (existsSync(memo)) {
    const [known, ...open] = readFileSync(memo, "utf8").split("\0");
    if (known === stamp) {
      return { open, untold: [] };
    }
  }

  const { readRecords } = await import("../../scars/records");
  const records = readRecords(session.gitDir).filter(({ state }) => state === "open");
  const open = records.map((record) => record.path);
  const untold = records.filter((record) => !existsSync(scarMark(session, "told", record))).map((it) => it.path);
  if (untold.length === 0) {
    writeDisposable(memo, [stamp, ...open].join("\0"));
  }
  return { open, untold };
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.mtimeMs].join();
}
