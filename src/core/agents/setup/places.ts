import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { AGENT_IDS, AGENTS, type AgentId, type Scope } from "../agents";
import { findProgram } from "./shell";

function homeOf(env: NodeJS.ProcessEnv): string {
  return env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || homedir();
}

export function ownFolder(env: NodeJS.ProcessEnv): string {
  return join(homeOf(env), ".config", "kanzaki");
}

function agentFolder(agent: AgentId, env: NodeJS.ProcessEnv): string {
  const { folder, variable = "" } = AGENTS[agent].home;
  return env[variable] || join(homeOf(env), folder);
}

export function settingsPath(root: string, agent: AgentId, scope: Scope, env: NodeJS.ProcessEnv): string {
  return join(scope === "user" ? agentFolder(agent, env) : root, AGENTS[agent].settings[scope]);
}

/** The agents that this project or this user shows signs of. None is started. */
export function detectAgents(root: string, env = process.env): AgentId[] {
  return AGENT_IDS.filter((agent) => {
    const { programs, paths } = AGENTS[agent].signs;
    const places = [agentFolder(agent, env), ...paths.map((path) => join(root, path))];
    return places.some((place) => existsSync(place)) || programs.some((name) => findProgram(name, env));
  });
}
