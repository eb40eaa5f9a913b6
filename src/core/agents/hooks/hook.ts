// Runs around every edit. With nothing to report it starts no process, and loads only what is imported at the top.
import { recordActivity } from "../activity";
import { AGENTS } from "../agents";
import { hasGateState } from "../gate/folder";
import { recordEvent } from "../gate/record";
import { splitByCheckout, type CheckoutEvent } from "./checkouts";
import { claimEvent } from "./claim-event";
import { parseEvent, type HookEvent } from "./event";
import { captureBefore, recordEdits } from "./record-edits";
import { joinResults, type HookRequest, type HookResult } from "./request";
import { deleteState, markActive, type Session } from "./session";
import { scarsAfterTool, scarsBeforeTool } from "./tool-scars";

/** Never rejects: a failure is a notice. `output` is for standard output, with exit code 0. */
export async function runHook(request: HookRequest): Promise<{ output?: object; notice?: string }> {
  const results: HookResult[] = [];
  const failure = (error: unknown) => failed(request, error);
  let required: object | undefined;
  let outputFor: ((message: string) => object) | undefined;
  try {
    const { command, payload, cwd, env } = request;
    const event = parseEvent(payload, command === "hook-stop" ? "stop" : "afterTool", cwd, env);
    outputFor = (message) => outputOf(event, message);
    required = event.kind && AGENTS[event.agent].requiredOutput?.[event.kind];
    const claim = claimEvent(request, event);
    if (!claim) {
      return { output: required };
    }
    request = { ...request, ...claim };
    const parts = splitByCheckout(event);
    // The gate runs once, from the first folder that the agent works in, and covers the others too.
    const home = parts.find(({ isWorkingFolder }) => isWorkingFolder);
    if (home && hasGateState(home.session)) {
      await recordEvent(home.session, event, parts, env).catch(async (error: unknown) => {
        results.push(await failure(error));
      });
    }
    for (const part of parts) {
      if (event.relayed.length > 0 && command === "hook-post-tool") {
        results.push(await (await import("./relay")).resolveRelayed(part.session, event.relayed, env).catch(failure));
      }
      const review = part === home && (request.review || (event.kind === "stop" && (await isGated(part.session))));
      results.push(await handle(part, event, { ...request, review }).catch(failure));
    }
    const hasStopped = event.kind === "stop" && !results.some(({ message }) => message);
    parts.forEach(({ session }) => recordActivity(session, hasStopped ? undefined : event.agent));
  } catch (error) {
    results.push(await failure(error));
  }

  const { message, notice } = joinResults(...results);
  return (message ?? notice)
    ? {
        notice,
        output: { ...required, ...(message && outputFor?.(message)), ...(notice && { systemMessage: notice }) },
      }
    : { output: required };
}

function outputOf({ agent, kind }: HookEvent, message: string): object {
  const { events } = AGENTS[agent];
  return kind === "afterTool" || kind === "prompt"
    ? AGENTS[agent].contextOutput(message, events[kind] ?? "")
    : AGENTS[agent].blockOutput(message);
}

/** A turn that began with the gate on is reviewed, even if `--review` has since been removed from the stop hook. */
async function isGated(session: Session): Promise<boolean> {
  return hasGateState(session) && (await import("../gate/state")).readTurn(session)?.isOpen === true;
}

async function handle(part: CheckoutEvent, event: HookEvent, request: HookRequest): Promise<HookResult> {
  const { session, paths } = part;
  markActive(session);
  switch (event.kind) {
    case "prompt":
      return prompt(session, event, request);
    case "beforeTool":
      await captureBefore(session, event, paths);
      return scarsBeforeTool(session, event, paths, request);
    case "afterTool":
    case "toolFailed":
      return afterTool(part, event, request);
    case "stop":
      return request.command === "hook-stop" ? (await import("./stop")).stop(session, event, request) : {};
    case "settings":
      return (await import("../gate/guard-settings")).guardSettings(session, request.env);
    case "end":
      deleteState(session);
      return {};
    default:
      return {};
  }
}

/** A scar that was typed before the prompt gets its record now, before the agent can commit or erase it. */
async function prompt(session: Session, event: HookEvent, request: HookRequest): Promise<HookResult> {
  const [{ beginTurn }, { settleScars }] = await Promise.all([import("./turn"), import("./settle-scars")]);
  const turn = beginTurn(session, event, request);
  const scars = settleScars(session, event, request).then(({ result }) => result);
  const results = [turn, scars].map((step) => step.catch((error: unknown) => failed(request, error)));
  return joinResults(...(await Promise.all(results)));
}

async function afterTool(
  { session, paths }: CheckoutEvent,
  event: HookEvent,
  request: HookRequest,
): Promise<HookResult> {
  // A log that cannot be written must not keep a scar from the agent.
  const failure = await recordEdits(session, event, paths).catch((error: unknown) => failed(request, error));
  return joinResults(await scarsAfterTool(session, event, paths, request), failure ?? {});
}

async function failed({ command }: HookRequest, error: unknown): Promise<HookResult> {
  const { messageOf } = await import("../../system/error");
  return { notice: `kizu ${command} failed: ${messageOf(error)}` };
}
