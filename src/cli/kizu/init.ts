import { existsSync } from "node:fs";
import { join } from "node:path";
import { AGENT_IDS, AGENTS, type AgentId, type Scope } from "../../core/agents/agents";
import { detectAgents } from "../../core/agents/install/agent-files";
import { connectAgent, listConnections } from "../../core/agents/install/connect";
import { lastingCommand } from "../../core/agents/install/launchers";
import { openProject } from "../../core/git/repository";
import { KanzakiError } from "../../core/system/error";
import { ownCommand } from "../own-command";
import { repositoryOf, showPath } from "./paths";

export interface InitFlags {
  agent?: string;
  scope?: Scope;
  review?: boolean;
  nonInteractive?: boolean;
}

export async function init(flags: InitFlags): Promise<void> {
  const named = parseAgents(flags.agent);
  const project = await openProject(process.cwd());
  const { root } = flags.scope === "user" ? project : repositoryOf(project);
  const existing = await listConnections(project);
  const detected = detectAgents(root);

  const given = { agents: named, scope: flags.scope, review: flags.review };
  const canAsk = !flags.nonInteractive && process.stdin.isTTY && process.stdout.isTTY;
  const chosen = canAsk ? await (await import("./init-questions")).ask(given, detected, existing) : given;
  if (!chosen) {
    process.exitCode = 1;
    return;
  }
  const { agents = detected, scope = "project-local" } = chosen;
  if (agents.length === 0) {
    throw new KanzakiError("bad-input", `No coding agent was found. Name one with --agent: ${AGENT_IDS.join(", ")}.`);
  }

  const command = lastingCommand(ownCommand("kizu"));
  for (const agent of agents) {
    // Running init again must not turn the gate off unasked.
    const review = chosen.review ?? existing.some((it) => it.agent === agent && it.review);
    const { connection, notices } = await connectAgent(project, { agent, scope, review, command });
    console.log(
      `Connected ${AGENTS[agent].title} in ${showPath(connection.path)}${review ? ", with the review gate" : ""}.`,
    );
    notices.forEach((notice) => console.log(`  ${notice}`));
  }
  if (chosen.review && !existsSync(join(root, ".kanzaki"))) {
    console.log("The review gate needs rules. Create them with kanzaki init.");
  }
  console.log("Restart any agent that is running. To take the hooks out again, run kizu teardown.");
}

export function parseAgents(list: string | undefined): AgentId[] | undefined {
  return list?.split(",").map((name) => {
    const agent = AGENT_IDS.find((id) => id === name.trim());
    if (!agent) {
      throw new KanzakiError("bad-input", `"${name}" is not an agent. Choose from ${AGENT_IDS.join(", ")}.`);
    }
    return agent;
  });
}
