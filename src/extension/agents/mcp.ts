import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import { Batch } from "../batch";
import type { Services } from "../services";

/** The part of the API of VS Code 1.101 that is used here. Older editors have none of it. */
interface McpApi {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
  lm: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: { onDidChangeMcpServerDefinitions: vscode.Event<void>; provideMcpServerDefinitions(): unknown },
    ): vscode.Disposable;
  };
}

/** Offers the editor's agent `kanzaki mcp` for each project with rules. Restricted Mode has no projects. */
export function registerMcpServer({
  context,
  log,
  repositories,
}: Pick<Services, "context" | "log" | "repositories">): vscode.Disposable {
  const { lm, McpStdioServerDefinition: Definition } = vscode as McpApi;
  if (!Definition || !lm.registerMcpServerDefinitionProvider) {
    return vscode.Disposable.from();
  }

  const withRules = () => repositories.known().filter((root) => existsSync(join(root, ".kanzaki")));
  const changes = new vscode.EventEmitter<void>();
  let offered = "";

  async function provideMcpServerDefinitions() {
    await repositories.all();
    const roots = withRules();
    offered = roots.join();
    return roots.map((root) => define(roots.length > 1 ? `Kanzaki (${shortName(root, roots)})` : "Kanzaki", root));
  }

  const define = (label: string, root: string) => {
    const args = [context.asAbsolutePath("dist/kanzaki.js"), "mcp"];
    const { version } = context.extension.packageJSON as { version: string };
    const isLimited = vscode.workspace.getConfiguration("kanzaki").get<boolean>("changedFilesOnly");
    const env = { ELECTRON_RUN_AS_NODE: "1", ...(isLimited && { KANZAKI_CHANGED_FILES_ONLY: "1" }) };
    const server = new Definition(label, process.execPath, args, env, version);
    server.cwd = vscode.Uri.file(root);
    return server;
  };

  const checking = new Batch(250, () => withRules().join() !== offered && changes.fire(), log);
  return vscode.Disposable.from(
    lm.registerMcpServerDefinitionProvider("kanzaki", {
      onDidChangeMcpServerDefinitions: changes.event,
      provideMcpServerDefinitions,
    }),
    repositories.onDidChange(() => checking.add()),
    vscode.workspace.onDidChangeConfiguration(
      (it) => it.affectsConfiguration("kanzaki.changedFilesOnly") && changes.fire(),
    ),
    checking,
    changes,
  );
}

/** The editor tells servers apart by their labels. */
function shortName(root: string, roots: string[]): string {
  return roots.some((other) => other !== root && basename(other) === basename(root)) ? root : basename(root);
}
