// Runs around every tool call of a gated agent, so it starts no process.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { commonDirOf, findCheckout } from "../../git/checkout";
import { writtenAt } from "../../storage/disk";
import { realPath } from "../../system/files";
import type { CheckoutEvent } from "../hooks/checkouts";
import type { HookEvent } from "../hooks/event";
import type { Session } from "../hooks/session";
import { appendActivity, happeningNow, type Action } from "./activity";
import { gatePath } from "./folder";

const MAX_WORDS = 300;

export async function recordEvent(session: Session, event: HookEvent, parts: CheckoutEvent[]): Promise<void> {
  const actions = actionsOf(session, event, parts);
  if (actions.length > 0) {
    appendActivity(session, happeningNow(session, actions));
  }
  if (event.kind === "beforeTool" && existsSync(gatePath(session, "work", "ancestors"))) {
    await (await import("./agent-process")).identifyAgent(session);
  }
  if (event.kind === "end") {
    (await import("./state")).discardReviewedWork(session);
  }
}

function actionsOf(session: Session, { kind, command, callId, cwd }: HookEvent, parts: CheckoutEvent[]): Action[] {
  if (kind === "stop" || kind === "end") {
    return [{ kind }];
  }
  if (command !== undefined) {
    const roots = rootsNamedIn(session, command, cwd);
    return [{ kind: kind === "beforeTool" ? "command-start" : "command-end", call: callId, roots }];
  }
  return parts.flatMap(({ session: { root }, paths }) =>
    paths.map((path): Action => {
      return { kind: "edit", root, path, writtenAt: kind === "beforeTool" ? writtenAt(join(root, path)) : undefined };
    }),
  );
}

/** The worktrees and submodules of this repository that `cwd` or a word of `text` leads into. */
export function rootsNamedIn({ gitDir }: Session, text: string, cwd: string): string[] {
  const quoted = [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single ?? "");
  const bare = text.match(/(?:\\ |[^\s"'`;&|<>()=])+/g)?.map((word) => word.replaceAll("\\ ", " ")) ?? [];
  const places = [...new Set([".", ...bare, ...quoted])]
    .slice(0, MAX_WORDS)
    .map((word) => resolve(cwd, word.replace(/^(~|\$HOME)(?=\/)/, homedir)))
    .flatMap((path) => [path, dirname(path)].find(existsSync) ?? []);
  const shared = commonDirOf(gitDir) + sep;
  return [...new Set(places)].flatMap((place) => {
    const checkout = findCheckout(realPath(place));
    return checkout && (checkout.gitDir + sep).startsWith(shared) ? checkout.root : [];
  });
}
