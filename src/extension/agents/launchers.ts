import type * as vscode from "vscode";
import { findConsoleNode } from "../../core/agents/install/console-node";
import { writeLaunchers, type Launchers } from "../../core/agents/install/launchers";

export async function writeOwnLaunchers(context: vscode.ExtensionContext): Promise<Launchers> {
  const node = process.platform === "win32" ? await findConsoleNode() : undefined;
  return writeLaunchers([...(node ? [node] : []), process.execPath], context.asAbsolutePath("dist"));
}
