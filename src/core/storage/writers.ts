// Who else has a file open for writing. A rename would leave them writing to a file that has no name.
import { spawnSync } from "node:child_process";
import { constants, readdirSync, readFileSync, readlinkSync, statSync, type Stats } from "node:fs";
import { basename } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";

/** At the end, as after `>>`, or at an offset of its own, as after `>`. An edit would not move that offset. */
export type Writer = "appends" | "seeks";

export class BeingWritten extends KanzakiError {
  constructor(path: string) {
    super("busy", t`Another program is writing to ${path}, so it was left as it is. Try again when that has finished.`);
  }
}

/** `file` is what stands at `path`, or stood there. Windows names no writers, but refuses to replace an open file. */
export function writersOf(path: string, file: Stats = statSync(path)): Writer[] {
  switch (process.platform) {
    case "win32":
      return [];
    case "linux":
      return writersInProc(basename(path), file);
    default:
      return writersByLsof(path);
  }
}

function writersInProc(name: string, file: Stats): Writer[] {
  const processes = ifVisible(() => readdirSync("/proc"))?.filter((it) => /^\d+$/.test(it)) ?? [];
  return processes.flatMap((id) =>
    (ifVisible(() => readdirSync(`/proc/${id}/fd`)) ?? []).flatMap(
      (descriptor) => ifVisible(() => writerAt(id, descriptor, name, file)) ?? [],
    ),
  );
}

function writerAt(id: string, descriptor: string, name: string, file: Stats): Writer | undefined {
  const link = `/proc/${id}/fd/${descriptor}`;
  // The name comes first, because a look at some other file on a dead network drive would hang.
  const opened = readlinkSync(link).includes(name) ? statSync(link) : undefined;
  if (opened?.ino !== file.ino || opened.dev !== file.dev) {
    return undefined;
  }
  const flags = parseInt(
    /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/fdinfo/${descriptor}`, "utf8"))?.[1] ?? "",
    8,
  );
  return flags & (constants.O_WRONLY | constants.O_RDWR) ? writerWith(flags) : undefined;
}

function writerWith(flags: number): Writer {
  return flags & constants.O_APPEND ? "appends" : "seeks";
}

/** A process may end while we look, or be another user's. */
function ifVisible<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** For each descriptor, lsof prints a line with its access, such as `aw`, and one with its flags, such as `G0x9;0x0`. */
export function writersByLsof(path: string): Writer[] {
  const { error, stdout } = spawnSync("lsof", ["-w", "-F", "faG", "--", path], { encoding: "utf8", timeout: 4000 });
  const descriptors = error ? [] : [...stdout.matchAll(/^a[wu]\n(?:G(0x[\da-f]+))?/gm)];
  return descriptors.map(([, flags]) => writerWith(Number(flags)));
}
