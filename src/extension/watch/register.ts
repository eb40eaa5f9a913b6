import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { ACTIONS, type Action } from "../../core/watch/actions";
import { registerCommands, warn } from "../command";
import type { RootHint } from "../repositories";
import { LiveFileSystem } from "./diff/file-system";
import { closeTabs, isTabActive } from "./diff/tab";
import { LIVE_VIEW, LiveList } from "./overview/list";
import type { Session, SessionServices } from "./session";

type WatchServices = Omit<SessionServices, "list" | "files">;

/** The key of the watched root in the workspace state. After a reload, watching goes on with the same baseline. */
const WATCHED = "watchedRoot";

/** A key's command does nothing with this argument. */
const WARM_UP = Symbol("warm up");

/** The commands of the live view. A window watches one repository at a time. */
export function registerWatch(services: WatchServices): vscode.Disposable {
  const { context, log, repositories } = services;
  const list = new LiveList();
  const files = new LiveFileSystem();
  let current: Promise<Session | undefined> = Promise.resolve(undefined);

  function switchTo(root: string | undefined): Promise<Session | undefined> {
    const next = current.then(async (session) => {
      if (session?.root === root) {
        return session;
      }
      const resume = root === context.workspaceState.get(WATCHED);
      if (session) {
        await Promise.all([session.stop(), closeTabs()]);
      }
      remember(root);
      if (root === undefined) {
        return undefined;
      }
      warmUpKeys();
      return (await import("./session")).Session.start(root, { resume }, { ...services, list, files });
    });
    current = next.catch(() => {
      remember(undefined);
      return undefined;
    });
    return next;
  }

  function remember(root: string | undefined): void {
    void context.workspaceState.update(WATCHED, root);
    void repositories.setWatched(root);
  }

  /** The diff's tab stays, so that no key is lost. */
  async function switchWorktree(target: string | 1 | -1): Promise<void> {
    const previous = current;
    const next = previous.then((session) => required(session).switchWorktree(target));
    current = next.catch(() => previous);
    const session = await next;
    remember(session.root);
    await session.show();
  }

  async function watch(hint: RootHint): Promise<void> {
    if (!vscode.workspace.workspaceFolders?.length) {
      throw new Error(t`Open a folder to watch it.`);
    }
    const root = await repositories.pick(hint);
    if (root !== undefined) {
      const session = await switchTo(root);
      await vscode.commands.executeCommand(`${LIVE_VIEW}.focus`);
      await session?.show();
    }
  }

  const run = (action: Action) => async (argument?: unknown) => {
    if (argument === WARM_UP) {
      return;
    }
    await (action === "nextWorktree" || action === "previousWorktree"
      ? switchWorktree(action === "nextWorktree" ? 1 : -1)
      : required(await current).run(action, argument));
  };

  const watched = context.workspaceState.get<string>(WATCHED);
  if (watched !== undefined && vscode.workspace.isTrusted) {
    switchTo(watched)
      // VS Code restores the tab without the keyboard in it.
      .then((session) => (isTabActive() ? session?.show() : undefined))
      .catch((error: unknown) => warn(messageOf(error)));
  }
  // VS Code restores the diff's tab after a reload, even if there is nothing to show in it.
  void current.then((session) => (session ? undefined : closeTabs()));

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.watch": watch,
      "kanzaki.stopWatching": () => switchTo(undefined),
      "kanzaki.live.show": async (rowId?: string) => (await current)?.show(rowId),
      "kanzaki.live.showWorktree": switchWorktree,
      ...Object.fromEntries((Object.keys(ACTIONS) as Action[]).map((it) => [`kanzaki.live.${it}`, run(it)])),
    }),
    { dispose: () => void current.then((session) => session?.stop()) },
    list,
    files,
  );
}

/** VS Code delays a command's first use by a round trip, in which the next key would overtake it. */
function warmUpKeys(): void {
  for (const action of Object.keys(ACTIONS)) {
    void vscode.commands.executeCommand(`kanzaki.live.${action}`, WARM_UP);
  }
}

function required(session: Session | undefined): Session {
  if (!session) {
    throw new Error(t`Nothing is being watched. Run Watch Changes first.`);
  }
  return session;
}
