// An agent may run both a project's own hooks and the fallback ones in the user's settings. Only one of them acts.
import { appendFileSync, readFileSync } from "node:fs";
import { commonDirOf, findCheckout } from "../../git/checkout";
import { readIfPresent, realPath } from "../../system/files";
import { findConnectedProject } from "../connected-projects";
import type { HookEvent } from "./event";
import { fileNameFor } from "./marks";
import type { HookRequest } from "./request";
import { markActive, sessionPath, type Session } from "./session";

/** Nothing if this hook must leave the event alone. Otherwise, whether the review gate is on. */
export function claimEvent(request: HookRequest, event: HookEvent): Pick<HookRequest, "review"> | undefined {
  const { isFallback, review, env } = request;
  for (const folder of event.folders) {
    const checkout = findCheckout(realPath(folder));
    const project = checkout && findConnectedProject(commonDirOf(checkout.gitDir), event.agent, env);
    if (project) {
      // Which settings an agent reads depends on its folder, and a file need not have a hook for each event or tool.
      const name = `source-${fileNameFor(`${event.kind} ${event.tool} ${folder}`)}`;
      const session = { ...checkout, id: event.session };
      const isOurs = event.kind === "end" || isFirstSource(session, name, isFallback ? "fallback" : "project");
      return isOurs ? { review: review || project.review } : undefined;
    }
  }
  return isFallback ? undefined : { review };
}

/** Hooks that run at the same time both append to the file, so they agree on which came first. */
function isFirstSource(session: Session, name: string, source: string): boolean {
  const path = sessionPath(session, name);
  try {
    if (!readIfPresent(path)?.length) {
      markActive(session);
      appendFileSync(path, `${source}\n`, { mode: 0o600 });
    }
    return readFileSync(path, "utf8").startsWith(source);
  } catch {
    // On a full disk, it is better that both act than neither.
    return true;
  }
}
