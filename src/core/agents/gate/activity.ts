// When and where an agent may have written. No hook sees what a shell command writes, but files have times.
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { readIfPresent } from "../../system/files";
import { parseJson } from "../../system/json";
import { splitLines } from "../../text/lines";
import type { Session } from "../hooks/session";
import { gatePath } from "./folder";

export type Action =
  /** `roots` are the working trees that the command names or runs in. */
  | { kind: "command-start" | "command-end"; call: string; roots: string[] }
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
  const ranges = activity.flatMap((it, index): TimeRange | [] => {
    if (it.kind === "command-start") {
      const ends = (next: Activity) =>
        next.kind === "stop" || next.kind === "end" || (next.kind === "command-end" && next.call === it.call);
      const next = activity.slice(index).find(ends);
      const latest = next?.kind === "command-end" ? Infinity : it.time + LONGEST_COMMAND_MS;
      return { start: it.time, end: Math.min(next?.time ?? Infinity, latest) };
    }
    return it.kind === "command-end" && !activity.some((one) => one.kind === "command-start" && one.call === it.call)
      ? { start: activity[index - 1]?.time ?? since, end: it.time }
      : [];
  });
  return ranges.filter(({ end }) => end >= since);
}

export function isWithin(ranges: TimeRange[], time: number): boolean {
  return ranges.some(({ start, end }) => start <= time && time <= end);
}

/** For a time from git, which has whole seconds and a clock that is a little ahead of the file system's. */
export function isSecondWithin(ranges: TimeRange[], time: number): boolean {
  return ranges.some(({ start, end }) => start < time + 1000 && time <= end + 10);
}

/** The edits that the agent's tools made in one working tree. */
export function editsIn(activity: Activity[], root: string, since: number) {
  return activity.flatMap((it) => (it.kind === "edit" && it.root === root && it.time >= since ? it : []));
}

/** The working trees that the agent has edited or named, latest last. */
export function rootsIn(activity: Activity[]): string[] {
  return activity.flatMap((it) => (it.kind === "edit" ? it.root : "roots" in it ? it.roots : []));
}
