// What a tool call may do to scars. It is noted before the call, because a call that fails or is interrupted has no
// hook after it.
import { resolve } from "node:path";
import { writeDisposable } from "../../storage/write";
import { isOutside, listIfPresent, pathFrom, readIfPresent, realPath, removeIfPresent } from "../../system/files";
import { parseJson } from "../../system/json";
import type { HookEvent } from "./event";
import { fileNameFor } from "./marks";
import { sessionPath, type Session } from "./session";

export interface ToolCall {
  /** Absent if no hook ran before it. */
  startedAt?: number;
  /** See `scarKeysIn`. */
  typed: string[];
  addsScars: boolean;
  resolvesScars: boolean;
  /** It resolves all scars, or those of a file, so it may take one that the agent has never seen. */
  resolvesUnnamed: boolean;
}

/** A script in a command has many words, and each costs a look at the disk. */
const MAX_WORDS = 100;

export function toolCallOf({ input, command = "" }: HookEvent): ToolCall {
  return {
    typed: scarKeysIn(input),
    addsScars: /\bscar add\b/.test(command),
    resolvesScars: /\bscar resolve\b/.test(command),
    resolvesUnnamed: /\bscar resolve\b/.test(command) && !/\b[\da-f]{8}\b|\S:\d/.test(command),
  };
}

/** A hash of each scar's kind and first word. That much survives any quoting, and gives no secret away. */
export function scarKeysIn(text: string): string[] {
  const scars = text.includes("@kizu") ? text.matchAll(/@kizu\\*\[(\w+)\\*\][:：][^\p{L}\p{N}]*([\p{L}\p{N}]*)/gu) : [];
  return [...scars].map(([, kind, word]) => fileNameFor(`${kind} ${word}`));
}

/** The words of a shell command, as paths from the root. Most are no file. */
export function pathsInCommand({ root }: Session, { command = "", cwd }: HookEvent): string[] {
  const folder = realPath(cwd);
  const words = [...new Set(command.match(/[^\s"'`;|&<>()=]+/g))].slice(0, MAX_WORDS);
  const paths = words.map((word) => pathFrom(root, resolve(folder, word)));
  return [...new Set(paths)].filter((path) => !isOutside(path) && !/(^|\/)\.git(\/|$)/i.test(path));
}

export function noteCall(session: Session, event: HookEvent): void {
  const call: ToolCall = { ...toolCallOf(event), startedAt: Date.now() };
  writeDisposable(sessionPath(session, "calls", event.callId), JSON.stringify(call));
}

export function forgetCall(session: Session, { callId }: HookEvent): void {
  removeIfPresent(sessionPath(session, "calls", callId));
}

/** The calls that have started and not ended, by id. */
export function unfinishedCalls(session: Session): Map<string, ToolCall> {
  const ids = listIfPresent(sessionPath(session, "calls")).filter((name) => !name.includes("."));
  return new Map(
    ids.flatMap((id) => {
      const json = readIfPresent(sessionPath(session, "calls", id))?.toString() ?? "";
      const call = parseJson(json, { parse: (data) => data as ToolCall });
      return call ? [[id, call]] : [];
    }),
  );
}
