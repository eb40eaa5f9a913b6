// When and where an agent may have written. No hook sees what a shell command writes, but files have times.
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Commit } from "../../git/history";
import type { Repository } from "../../git/repository";
import { readIfPresent, statsAt } from "../../system/files";
import { parseJson } from "../../system/json";
import { splitLines } from "../../text/lines";
import type { Session } from "../hooks/session";
import { gatePath } from "./folder";

export type Action =
  /** `roots` are the working trees that the command names or runs in. */
  | { kind: "command-start" | "command-end"; call: string; roots: string[] }
  /** A git command named these commits, and may copy lines from them. */
  | { kind: "copy"; root: string; commits: string[] }
  /** A command left a job running when it returned. */
  | { kind: "background" }
  /** `writtenAt` is the file's time before the edit, if a hook ran then. */
  | { kind: "edit"; root: string; path: string; writtenAt?: number }
  | { kind: "stop" | "end" };

export type Activity = Action & { time: number };

export interface TimeRange {
  start: number;
  end: number;
}

/** An interrupted command has no end. The agents stop a command after this long. */
const LONGEST_COMMAND_MS = 10 * 60_000;

const logPath = (session: Session) => gatePath(session, "work", "activity");

/** The time by the file system's clock, which runs a little behind `Date.now()`. */
export function fileTime(session: Session): number {
  const path = gatePath(session, "work", "clock");
  writeFileSync(path, "", { mode: 0o600 });
  return statSync(path).ctimeMs;
}

export function happeningNow(session: Session, actions: Action[]): Activity[] {
  const time = fileTime(session);
  return actions.map((action) => ({ ...action, time }));
}

/** It only appends, so that hooks that run together need no lock. */
export function appendActivity(session: Session, activity: Activity[]): void {
  appendFileSync(logPath(session), activity.map((it) => `${JSON.stringify(it)}\n`).join(""), { mode: 0o600 });
}

/** Oldest first. */
export function readActivity(session: Session): Activity[] {
  return splitLines(readIfPresent(logPath(session))?.toString() ?? "")
    .flatMap((line) => parseJson(line, { parse: (it) => it as Activity }) ?? [])
    .sort((a, b) => a.time - b.time);
}

/** When shell commands ran. One whose start no hook saw began at the activity before it, or else at `since`. */
export function commandTimes(activity: Activity[], since: number): TimeRange[] {
  const ranges: TimeRange[] = [];
  // Where calls have no id, the same command has the same one each time.
  const running = new Map<string, TimeRange>();
  for (const [index, it] of activity.entries()) {
    if (it.kind === "command-start" || it.kind === "background") {
      const stop = activity.slice(index).find(({ kind }) => kind === "stop" || kind === "end");
      const range = { start: it.time, end: Math.min(stop?.time ?? Infinity, it.time + LONGEST_COMMAND_MS) };
      ranges.push(range);
      running.set("call" in it ? it.call : "", range);
    } else if (it.kind === "command-end") {
      const started = running.get(it.call);
      running.delete(it.call);
      if (started) {
        started.end = it.time;
      } else {
        ranges.push({ start: activity[index - 1]?.time ?? since, end: it.time });
      }
    }
  }
  return ranges.filter(({ end }) => end >= since);
}

export function isWithin(ranges: TimeRange[], time: number): boolean {
  return ranges.some(({ start, end }) => start <= time && time <= end);
}

/** Git counts whole seconds, and its clock is a little ahead. The object's file, until it is packed, has the exact time. */
export function isMadeWithin(ranges: TimeRange[], { commonDir }: Repository, { id, time }: Omit<Commit, "parents">) {
  const exact = statsAt(join(commonDir, "objects", id.slice(0, 2), id.slice(2)))?.ctimeMs;
  const isSameSecond = ranges.some(({ start, end }) => start < time + 1000 && time <= end + 10);
  return isSameSecond && (exact === undefined || exact > time + 2000 || isWithin(ranges, exact));
}

/** The edits that the agent's tools made in one working tree. */
export function editsIn(activity: Activity[], root: string, since: number) {
  return activity.flatMap((it) => (it.kind === "edit" && it.root === root && it.time >= since ? it : []));
}

/** The working trees that the agent has edited or named, latest last. */
export function rootsIn(activity: Activity[]): string[] {
  return activity.flatMap((it) => (it.kind === "edit" ? it.root : "roots" in it ? it.roots : []));
}
