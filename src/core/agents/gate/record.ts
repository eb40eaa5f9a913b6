// Runs around every tool call of a gated agent, so it starts no process in the usual case.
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
import { gatePath, hasGateState, otherSessions } from "./folder";

const MAX_WORDS = 300;
const COPYING_COMMAND = /\bgit\b.*?\s(?:cherry-pick|merge|checkout|restore)\s([^\n;&|]*)/g;

export async function recordEvent(
  session: Session,
  event: HookEvent,
  parts: CheckoutEvent[],
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const actions = actionsOf(session, event, parts);
  if (actions.length > 0) {
    appendActivity(session, happeningNow(session, actions));
  }
  if (event.kind === "beforeTool" && existsSync(gatePath(session, "work", "ancestors"))) {
    await (await import("./agent-process")).identifyAgent(session);
  }
  const roots = actions.flatMap((it) => ("roots" in it ? it.roots : []));
  if (roots.some((root) => root !== session.root) || (roots.length > 0 && otherSessions(session).some(hasGateState))) {
    await (await import("./shell-writes")).trackShellWrites(session, event, roots, env);
  }
  const args = [...(event.command ?? "").matchAll(COPYING_COMMAND)].map(([, words]) => words).join(" ");
  if (args && event.kind === "beforeTool") {
    const { noteNamedCommits } = await import("./named-commits");
    await Promise.all([...new Set(roots)].map((root) => noteNamedCommits(session, root, args, env)));
  }
  if (event.kind === "end") {
    (await import("./state")).discardReviewedWork(session);
  }
}

function actionsOf(session: Session, event: HookEvent, parts: CheckoutEvent[]): Action[] {
  const { kind, command, callId, cwd } = event;
  if (kind === "stop" || kind === "end") {
    return [{ kind }];
  }
  if (command !== undefined) {
    const roots = rootsNamedIn(session, command, cwd);
    const action = { kind: kind === "beforeTool" ? "command-start" : "command-end", call: callId, roots } as const;
    return kind !== "beforeTool" && leavesJobRunning(event) ? [action, { kind: "background" }] : [action];
  }
  return parts.flatMap(({ session: { root }, paths }) =>
    paths.map((path): Action => {
      return { kind: "edit", root, path, writtenAt: kind === "beforeTool" ? writtenAt(join(root, path)) : undefined };
    }),
  );
}

/** By the tool's own option, or by a lone `&` outside a here-document. */
function leavesJobRunning({ input, command = "" }: HookEvent): boolean {
  const code = command.replace(/(<<-?\s*['"]?(\w+).*)[^]*?^\s*\2$/gm, "$1");
  return /"(\w*background|detach)":true/i.test(input) || /[^\s&|;(=] *&([\s)'"]|$)/.test(code);
}

/** The worktrees, submodules and inner repositories that `cwd` or a word of `text` leads into. */
export function rootsNamedIn({ root, gitDir }: Session, text: string, cwd: string): string[] {
  const quoted = [...text.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g)].map(([, double, single]) => double ?? single ?? "");
  const bare = text.match(/(?:\\ |[^\s"'`;&|<>()=])+/g)?.map((word) => word.replaceAll("\\ ", " ")) ?? [];
  const places = [...new Set([".", ...bare, ...quoted])]
    .slice(0, MAX_WORDS)
    .map((word) => resolve(cwd, word.replace(/^(~|\$HOME)(?=\/)/, homedir)))
    .flatMap((path) => [path, dirname(path)].find(existsSync) ?? []);
  const shared = commonDirOf(gitDir) + sep;
  return [...new Set(places)].flatMap((place) => {
    const checkout = findCheckout(realPath(place));
    const isOurs = checkout && ((checkout.gitDir + sep).startsWith(shared) || checkout.root.startsWith(root + sep));
    return isOurs ? checkout.root : [];
  });
}
