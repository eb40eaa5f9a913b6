// Finds the files whose scars a hook must look at. Usually there are none, and it reads neither records nor code.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasMarker } from "../../scars/marker";
import { readRecords, recordsPath } from "../../scars/records";
import { readRegularFile } from "../../storage/disk";
import { writeDisposable } from "../../storage/write";
import { readIfPresent, statsAt } from "../../system/files";
import { parseJson } from "../../system/json";
import { scarMark, sessionPath, type Session } from "./session";

const MAX_SEARCHED_BYTES = 10_000_000;

export interface ScarredPaths {
  /** The files with open scars. */
  open: string[];
  /** Those that changed since the last hook, and the files with a scar that came or went and is not confirmed yet. */
  changed: string[];
  /** Files with a scar that the agent has not been told of in this turn. */
  unreported: string[];
}

/** The versions that the last hook saw. That of the records is left out while they have work for a hook. */
interface Seen {
  records?: string;
  files: [path: string, version: string][];
}

export function scarredPaths(session: Session): ScarredPaths {
  const cachePath = sessionPath(session, "turn", "scarred-paths");
  const cached = readIfPresent(cachePath)?.toString() ?? "";
  const seen = parseJson(cached, { parse: (data) => data as Seen });
  const versions = new Map(seen?.files);

  const version = versionOf(recordsPath(session.gitDir));
  const { open, unconfirmed, unreported } =
    seen?.records === version ? { open: [...versions.keys()], unconfirmed: [], unreported: [] } : fromRecords(session);
  const now: Seen = {
    records: unconfirmed.length + unreported.length === 0 ? version : undefined,
    files: open.map((path) => [path, versionOf(join(session.root, path))]),
  };
  if (JSON.stringify(now) !== cached) {
    writeDisposable(cachePath, JSON.stringify(now));
  }
  const changed = now.files.filter(([path, current]) => versions.get(path) !== current).map(([path]) => path);
  return { open, changed: [...changed, ...unconfirmed], unreported };
}

export function markedAmong({ root }: Session, paths: string[]): string[] {
  return paths.filter((path) => hasMarker(readRegularFile(root, path, MAX_SEARCHED_BYTES) ?? ""));
}

function fromRecords(session: Session) {
  const records = readRecords(session.gitDir);
  const open = records.filter(({ state }) => state === "open");
  const pathsOf = (some: typeof records) => [...new Set(some.map(({ path }) => path))];
  return {
    open: pathsOf(open),
    unconfirmed: pathsOf(records.filter(({ author, resolvedBy }) => [author, resolvedBy].includes("unconfirmed"))),
    unreported: pathsOf(open.filter((record) => !existsSync(scarMark(session, "told", record)))),
  };
}

function versionOf(path: string): string {
  const stats = statsAt(path);
  return [stats?.ino, stats?.size, stats?.ctimeMs].join();
}
