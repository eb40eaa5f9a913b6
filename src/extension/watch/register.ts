import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { messageOf } from "../../core/system/error";
import { ACTIONS, type Action } from "../../core/watch/actions";
import { registerCommands, warn } from "../command";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import { LiveList } from "./list";
import { LIVE_VIEW } from "./names";
import type { Session } from "./session";

/** Holds the watched root, so that a reload goes on with the same baseline. */
const WATCHED = "watchedRoot";

/** The commands of the live view. A window watches one repository at a time. */
export function registerWatch(services: Services): vscode.Disposable {
  const { context, log, repositories } = services;
  const list = new LiveList();
  let current: Promise<Session | undefined> = Promise.resolve(undefined);

  function switchTo(root: string | undefined): Promise<Session | undefined> {
    const next = current.then(async (session) => {
      if (session?.root === root) {
        return session;
      }
      const resume = root === context.workspaceState.get(WATCHED);
      await session?.stop();
      void context.workspaceState.update(WATCHED, root);
      return root === undefined ? undefined : (await import("./session")).Session.start(root, resume, list, services);
    });
    current = next.catch(() => void context.workspaceState.update(WATCHED, undefined));
    return next;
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

  const press = (action: Action) => async (argument?: unknown) => {
    const session = await current;
    if (!session) {
      throw new Error(t`Nothing is being watched. Run Watch Changes first.`);
    }
    await session.press(action, argument);
  };

  const watched = context.workspaceState.get<string>(WATCHED);
  if (watched !== undefined && vscode.workspace.isTrusted) {
    switchTo(watched).catch((error: unknown) => warn(messageOf(error)));
  }

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.watch": watch,
      "kanzaki.stopWatching": () => switchTo(undefined),
      "kanzaki.live.show": async (key?: string) => (await current)?.show(key),
      ...Object.fromEntries((Object.keys(ACTIONS) as Action[]).map((it) => [`kanzaki.live.${it}`, press(it)])),
    }),
    { dispose: () => void current.then((session) => session?.dispose()) },
    list,
  );
}
