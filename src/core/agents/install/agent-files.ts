import { existsSync } from "node:fs";
import { join } from "node:path";
import { homeFolder } from "../../system/home";
import { AGENT_IDS, AGENTS, type AgentId, type Scope } from "../agents";
import { findProgram } from "./shell";

function agentFolder(agent: AgentId, env: NodeJS.ProcessEnv): string {
  const { folder, variable = "", homeVariable = "" } = AGENTS[agent].home;
  return env[variable] || join(env[homeVariable] || homeFolder(env), folder);
}

export function settingsPath(root: string, agent: AgentId, scope: Scope, env: NodeJS.ProcessEnv): string {
  return join(scope === "user" ? agentFolder(agent, env) : root, AGENTS[agent].settings[scope]);
}

/** The agents that this project or this user seems to use. None is started. */
export function detectAgents(root: string, env = process.env): AgentId[] {
  return AGENT_IDS.filter((agent) => {
    const { programs, paths } = AGENTS[agent].detectedBy;
    const places = [agentFolder(agent, env), ...paths.map((path) => join(root, path))];
    return places.some((place) => existsSync(place)) || programs.some((name) => findProgram(name, env));
  });
}
