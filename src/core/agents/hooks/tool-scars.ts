// Scars are listed before and after a tool call that may touch them. Whatever happened in between, the agent did.
import type { HookEvent } from "./event";
import { markReported } from "./record-edits";
import type { HookRequest, HookResult } from "./request";
import { markedAmong, scarredPaths } from "./scarred-paths";
import type { Session } from "./session";
import { forgetCall, noteCall, pathsInCommand, toolCallOf } from "./tool-calls";

/** These commit or overwrite files that they do not name. */
const SWEEPING_GIT = /\bgit\b.*\b(commit|stash|checkout|switch|restore|reset|clean|rebase|merge|pull)\b/;

export async function scarsBeforeTool(session: Session, event: HookEvent, edited: string[], request: HookRequest) {
  const { open, changed } = scarredPaths(session);
  const named = [...edited, ...pathsInCommand(session, event)].filter((path) => !open.includes(path));
  const paths = [...changed, ...markedAmong(session, named)];
  const isAnywhere = SWEEPING_GIT.test(event.command ?? "") || mayTypeAnywhere(event);
  try {
    const isDue = isAnywhere || paths.length > 0;
    const scope = { paths: isAnywhere ? undefined : paths };
    return isDue ? (await (await import("./settle-scars")).settleScars(session, event, request, scope)).result : {};
  } finally {
    noteCall(session, event);
  }
}

export async function scarsAfterTool(
  session: Session,
  event: HookEvent,
  edited: string[],
  request: HookRequest,
): Promise<HookResult> {
  const { open, changed, unreported } = scarredPaths(session);
  const inCommand = pathsInCommand(session, event);
  const named = [...edited, ...inCommand];
  const marked = markedAmong(session, [...edited, ...inCommand.filter((path) => !open.includes(path))]);
  const reports = request.command === "hook-post-tool" && event.kind === "afterTool";
  const repeated = edited.filter(
    (path) => reports && (open.includes(path) || marked.includes(path)) && markReported(session, event, path),
  );

  const paths = [...changed, ...marked, ...repeated, ...(reports ? unreported : [])];
  let result: HookResult = {};
  if (paths.length > 0 || mayTypeAnywhere(event)) {
    const scope = { paths: mayTypeAnywhere(event) ? undefined : paths, named };
    const settled = await (await import("./settle-scars")).settleScars(session, event, request, scope);
    const message = reports ? await (await import("./report-scars")).report(settled, repeated) : undefined;
    result = { ...settled.result, message };
  }
  forgetCall(session, event);
  return result;
}

function mayTypeAnywhere(event: HookEvent): boolean {
  return event.command !== undefined && toolCallOf(event).typed.length > 0;
}
