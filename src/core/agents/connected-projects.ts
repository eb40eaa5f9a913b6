// The projects that an agent's fallback hooks act in. Hooks load this after every edit, so it stays light.
import { join } from "node:path";
import { JsonStore } from "../storage/json-store";
import { ownFolder } from "../system/home";
import type { AgentId, Scope } from "./agents";

export interface ConnectedProject {
  /** The git directory that its worktrees share. */
  commonDir: string;
  scope: Scope;
  review: boolean;
  /** What starts kizu. */
  command: string[];
}

/** It is in the home folder, so that no repository can switch the hooks on. The latest project is last. */
export function connectedProjectsStore(agent: AgentId, env: NodeJS.ProcessEnv) {
  const parse = (data: unknown) => ({ projects: [...(data as { projects: ConnectedProject[] }).projects] });
  return new JsonStore(join(ownFolder(env), "connections", `${agent}.json`), { parse });
}

export function findConnectedProject(commonDir: string, agent: AgentId, env: NodeJS.ProcessEnv) {
  return connectedProjectsStore(agent, env)
    .read()
    ?.projects.find((project) => project.commonDir === commonDir);
}
