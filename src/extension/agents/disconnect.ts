import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { AGENTS } from "../../core/agents/agents";
import { disconnectAgent, listConnections } from "../../core/agents/install/connect";
import { openProject } from "../../core/git/repository";
import { editorGit } from "../git-extension";
import { describeScope } from "./scopes";

export async function disconnectAgents(root: string): Promise<void> {
  const project = await openProject(root, await editorGit());
  const items = (await listConnections(project)).map((connection) => ({
    connection,
    label: AGENTS[connection.agent].title,
    description: describeScope(connection.scope).label,
    detail: connection.path,
    // The user's own hooks serve other projects too.
    picked: connection.scope !== "user",
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage(t`No agent is connected.`);
    return;
  }

  const options = { title: t`Disconnect Agent`, placeHolder: t`Which hooks should go?`, canPickMany: true as const };
  const picked = (await vscode.window.showQuickPick(items, options)) ?? [];
  for (const { connection } of picked) {
    await disconnectAgent(project, connection);
  }
  if (picked.length > 0) {
    const titles = [...new Set(picked.map(({ label }) => label))].join(", ");
    void vscode.window.showInformationMessage(t`Disconnected ${titles}.`);
  }
}
