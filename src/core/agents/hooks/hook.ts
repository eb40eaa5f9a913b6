// Runs around every edit. With nothing to report it starts no process, and loads only what is imported at the top.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { findCheckout } from "../../git/checkout";
import { hasMarker } from "../../scars/marker";
import { messageOf } from "../../system/error";
import { AGENTS } from "../agents";
import { parseEvent, type HookEvent } from "./event";
import { scarredPaths } from "./news";
import { noteBefore, recordEdits } from "./record";
import { forget, touch, type Session } from "./session";

export interface HookRequest {
  command: "hook-log-event" | "hook-post-tool" | "hook-stop";
  /** The agent's JSON. */
  payload: string;
  /** Whether the review gate is on. */
  review: boolean;
  /** What started this process. */
  kizu: string[];
  /** Called before source files are parsed for scars. */
  beforeParsing?: () => Promise<void>;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Outcome {
  /** For the agent, which is never translated. */
  message?: string;
  /** For the user. */
  notice?: string;
}

/** Never rejects: a failure is a notice. `output` is for standard output, with exit code 0. */
export async function runHook(request: HookRequest): Promise<{ output?: object; notice?: string }> {
  const outcomes: Outcome[] = [];
  const failure = (error: unknown) => ({ notice: `kizu ${request.command} failed: ${messageOf(error)}` });
  let answer: ((message: string) => object) | undefined;
  try {
    const { command, payload, cwd, env } = request;
    const event = parseEvent(payload, command === "hook-stop" ? "stop" : "afterTool", cwd, env);
    answer = (message) => AGENTS[event.agent][event.moment === "afterTool" ? "tell" : "hold"](message);
    for (const { session, paths } of sessionsOf(event)) {
      if (event.relayed.length > 0 && command === "hook-post-tool") {
        outcomes.push(await (await import("./relay")).carryOut(session, event.relayed, env).catch(failure));
      }
      outcomes.push(await handle(session, event, paths, request).catch(failure));
    }
  } catch (error) {
    outcomes.push(failure(error));
  }

  const joined = (field: keyof Outcome) => outcomes.flatMap((it) => it[field] ?? []).join("\n\n") || undefined;
  const [message, notice] = [joined("message"), joined("notice")];
  return (message ?? notice)
    ? { notice, output: { ...(message && answer?.(message)), ...(notice && { systemMessage: notice }) } }
    : {};
}

async function handle(session: Session, event: HookEvent, paths: string[], request: HookRequest): Promise<Outcome> {
  touch(session);
  switch (event.moment) {
    case "prompt":
      await (await import("./turn")).beginTurn(session, event, request);
      return {};
    case "beforeTool":
      await noteBefore(session, event, paths);
      return {};
    case "afterTool":
      return afterTool(session, event, paths, request);
    case "stop":
      return request.command === "hook-stop" ? (await import("./stop")).stop(session, event, request) : {};
    case "settings":
      return (await import("../gate/settings")).guardSettings(session, request.env);
    case "end":
      forget(session);
      return {};
    default:
      return {};
  }
}

async function afterTool(session: Session, event: HookEvent, paths: string[], request: HookRequest): Promise<Outcome> {
  const edits = await recordEdits(session, event, paths);
  if (request.command !== "hook-post-tool") {
    return {};
  }
  const { open, untold } = await scarredPaths(session);
  const edited = edits.filter(({ path, after }) => hasMarker(after) || open.includes(path)).map(({ path }) => path);
  return edited.length + untold.length > 0
    ? (await import("./tell")).tell(session, event, { edited, untold }, request)
    : {};
}

/** One for each repository that the agent works in or edits, with the edited paths from its root. */
function sessionsOf({ session: id, folders, paths }: HookEvent) {
  const found = new Map<string, { session: Session; paths: string[] }>();
  for (const place of [...folders, ...paths]) {
    const real = withoutLinks(place);
    const checkout = findCheckout(real);
    if (checkout) {
      const entry = found.get(checkout.root) ?? { session: { ...checkout, id }, paths: [] };
      const path = relative(checkout.root, real).replaceAll(sep, "/");
      entry.paths.push(...(paths.includes(place) && !/^\.git(\/|$)/.test(path) ? [path] : []));
      found.set(checkout.root, entry);
    }
  }
  return found.values();
}

function withoutLinks(path: string): string {
  const isKnown = existsSync(path) || dirname(path) === path;
  return isKnown ? realpathSync.native(path) : join(withoutLinks(dirname(path)), basename(path));
}
