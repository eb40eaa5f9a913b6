import { delimiter } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Launchers } from "../../core/agents/install/launchers";
import { registerCommands } from "../command";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import { registerMcpServer } from "./mcp";

export function registerAgents(services: Pick<Services, "context" | "log" | "repositories">): vscode.Disposable {
  const { context, log, repositories } = services;

  // An update moves the extension, and may move the editor's own Node, so the launchers are rewritten at every start.
  const starting = setTimeout(() => {
    installLaunchers(context).catch((error: unknown) => log.warn(String(error)));
  });

  return vscode.Disposable.from(
    { dispose: () => clearTimeout(starting) },
    registerMcpServer(services),
    registerCommands(log, {
      async "kanzaki.connectAgent"(hint: RootHint) {
        const root = await repositories.pick(hint);
        if (root) {
          await (await import("./connect")).connectAgents(root, await installLaunchers(context));
        }
      },
      async "kanzaki.disconnectAgent"(hint: RootHint) {
        const root = await repositories.pick(hint);
        if (root) {
          await (await import("./disconnect")).disconnectAgents(root);
        }
      },
    }),
  );
}

async function installLaunchers(context: vscode.ExtensionContext): Promise<Launchers> {
  const launchers = await (await import("./launchers")).writeOwnLaunchers(context);

  // Appended, so that the user's own copy wins. Applied again after the shell's profile, which may reset the PATH.
  const terminals = context.environmentVariableCollection;
  terminals.description = t`Adds the kanzaki and kizu commands.`;
  terminals.append("PATH", delimiter + launchers.folder, {
    applyAtProcessCreation: true,
    applyAtShellIntegration: true,
  });
  return launchers;
}
