// Runs around every edit. With nothing to report it starts no process, and loads only what is imported at the top.
import { hasMarker } from "../../scars/marker";
import { readRegularFile } from "../../storage/disk";
import { AGENTS } from "../agents";
import { visitsOf, type Visit } from "./checkouts";
import { parseEvent, type HookEvent } from "./event";
import { scarredPaths } from "./news";
import { claimReport, noteBefore, recordEdits } from "./record";
import type { HookRequest, Outcome } from "./request";
import { forget, stamp, touch } from "./session";

const MAX_SEARCHED_BYTES = 10_000_000;

/** Never rejects: a failure is a notice. `output` is for standard output, with exit code 0. */
export async function runHook(request: HookRequest): Promise<{ output?: object; notice?: string }> {
  const outcomes: Outcome[] = [];
  const failure = (error: unknown) => failed(request, error);
  let answer: ((message: string) => object) | undefined;
  try {
    const { command, payload, cwd, env } = request;
    const event = parseEvent(payload, command === "hook-stop" ? "stop" : "afterTool", cwd, env);
    answer = (message) => AGENTS[event.agent][event.moment === "afterTool" ? "tell" : "hold"](message);
    for (const visit of visitsOf(event)) {
      if (event.relayed.length > 0 && command === "hook-post-tool") {
        outcomes.push(await (await import("./relay")).carryOut(visit.session, event.relayed, env).catch(failure));
      }
      const review = request.review && visit.isHome;
      outcomes.push(await handle(visit, event, { ...request, review }).catch(failure));
    }
  } catch (error) {
    outcomes.push(await failure(error));
  }

  const joined = (field: keyof Outcome) => outcomes.flatMap((it) => it[field] ?? []).join("\n\n") || undefined;
  const [message, notice] = [joined("message"), joined("notice")];
  return (message ?? notice)
    ? { notice, output: { ...(message && answer?.(message)), ...(notice && { systemMessage: notice }) } }
    : {};
}

async function handle(visit: Visit, event: HookEvent, request: HookRequest): Promise<Outcome> {
  const { session, paths } = visit;
  touch(session);
  switch (event.moment) {
    case "prompt":
      await (await import("./turn")).beginTurn(session, event, request);
      return {};
    case "beforeTool":
      await noteBefore(session, event, paths);
      return {};
    case "afterTool":
      return afterTool(visit, event, request);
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

async function afterTool({ session, paths }: Visit, event: HookEvent, request: HookRequest): Promise<Outcome> {
  if (event.paths.length === 0) {
    stamp(session, "shell");
  }
  // A log that cannot be written must not keep a scar from the agent.
  let failure: Outcome = {};
  const edits = await recordEdits(session, event, paths).catch(async (error: unknown) => {
    failure = await failed(request, error);
    return [];
  });
  if (request.command !== "hook-post-tool") {
    return failure;
  }

  const { open, untold } = await scarredPaths(session);
  const edited = paths
    .filter((path) => open.includes(path) || hasMarker(readRegularFile(session.root, path, MAX_SEARCHED_BYTES) ?? ""))
    .filter((path) => claimReport(session, event, path));
  const overwritten = edits.flatMap(({ path, before }) =>
    typeof before !== "string" && hasMarker(before) ? { path, before } : [],
  );
  return edited.length + untold.length + overwritten.length > 0
    ? { ...failure, ...(await (await import("./tell")).tell(session, event, { edited, untold, overwritten }, request)) }
    : failure;
}

async function failed({ command }: HookRequest, error: unknown): Promise<Outcome> {
  const { messageOf } = await import("../../system/error");
  return { notice: `kizu ${command} failed: ${messageOf(error)}` };
}
