import { existsSync } from "node:fs";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { AGENT_IDS, AGENTS, SCOPES, type AgentId, type Scope } from "../../core/agents/agents";
import { connectAgent, listConnections, type Connection } from "../../core/agents/install/connect";
import type { Launchers } from "../../core/agents/install/launchers";
import { detectAgents } from "../../core/agents/install/agent-files";
import { openProject, type Project } from "../../core/git/repository";
import { messageOf } from "../../core/system/error";
import { warn } from "../command";
import { editorGit } from "../git-extension";
import { plainText } from "../plain-text";
import { describeScope } from "./scopes";

/** `kizu init`, in three questions. One agent's broken settings do not stop the others. */
export async function connectAgents(root: string, launchers: Launchers): Promise<void> {
  const project = await openProject(root, await editorGit());
  const existing = await listConnections(project);
  const agents = await pickAgents(root, existing);
  const scope = agents.length > 0 ? await pickScope(project) : undefined;
  const isGated = existing.some((it) => it.review && agents.includes(it.agent));
  const review = scope && (await pickGate(isGated));
  if (!scope || review === undefined) {
    return;
  }

  const titles: string[] = [];
  const notices = new Set<string>();
  for (const agent of agents) {
    try {
      const connected = await connectAgent(project, { agent, scope, review, command: launchers.kizu });
      connected.notices.forEach((notice) => notices.add(notice));
      titles.push(AGENTS[agent].title);
    } catch (error) {
      warn(t`${AGENTS[agent].title} was not connected. ${messageOf(error)}`);
    }
  }

  if (titles.length > 0) {
    const done = t`Connected ${titles.join(", ")}. Restart any agent that is running.`;
    // A notification with no button shows only its first line.
    void vscode.window.showInformationMessage(plainText([done, ...notices].join(" ")), t`OK`);
    if (review) {
      await checkGate(root);
    }
  }
}

async function pickAgents(root: string, existing: Connection[]): Promise<AgentId[]> {
  const detected = detectAgents(root);
  const items = AGENT_IDS.map((agent) => {
    const picked = detected.includes(agent);
    const isConnected = existing.some((connection) => connection.agent === agent);
    const description = isConnected ? t`Connected` : picked ? t`Found` : undefined;
    return { agent, label: AGENTS[agent].title, description, picked };
  });
  const options = { ...asking(t`Which agents should scars reach?`), canPickMany: true as const };
  return (await vscode.window.showQuickPick(items, options))?.map(({ agent }) => agent) ?? [];
}

async function pickScope({ repository }: Project): Promise<Scope | undefined> {
  const scopes = SCOPES.filter((scope) => repository ?? scope === "user");
  const items = scopes.map((scope) => ({ ...describeScope(scope), scope }));
  return (await vscode.window.showQuickPick(items, asking(t`Where should the hooks go?`)))?.scope;
}

/** The current setting comes first, so that Enter changes nothing. */
async function pickGate(isOn: boolean): Promise<boolean | undefined> {
  const items = [
    { review: false, label: t`Scars only`, description: t`Nothing is sent to a model` },
    { review: true, label: t`Scars and a review`, description: t`Each turn's change is sent to your review model` },
  ];
  const question = asking(t`What should an agent answer for before it stops?`);
  return (await vscode.window.showQuickPick(isOn ? items.reverse() : items, question))?.review;
}

/** Hooks run outside the editor, where its models, settings and secrets are out of reach. */
async function checkGate(root: string): Promise<void> {
  const { loadSetup } = await import("../../core/setup/setup");
  if (!existsSync(join(root, ".kanzaki"))) {
    warn(t`The review gate needs rules.`, { title: t`Create Rules`, command: "kanzaki.init" });
  }
  if (!(await loadSetup(root, await editorGit())).model) {
    const terminal = { title: t`Open a Terminal`, command: "workbench.action.terminal.new" };
    // As a value, the command is not reworded for the editor.
    warn(t`The review gate runs outside the editor, where no model is set up. Run ${"kanzaki login"}.`, terminal);
  }
}

function asking(placeHolder: string): vscode.QuickPickOptions {
  return { title: t`Connect Agent`, placeHolder, ignoreFocusOut: true };
}
