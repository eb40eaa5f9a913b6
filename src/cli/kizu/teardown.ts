import { AGENT_IDS, AGENTS } from "../../core/agents/agents";
import { disconnectAgent, listConnections } from "../../core/agents/install/connect";
import { openProject } from "../../core/git/repository";
import { parseAgents, type InitFlags } from "./init";
import { showPath } from "./paths";

export async function teardown(flags: Pick<InitFlags, "agent" | "scope">): Promise<void> {
  const agents = parseAgents(flags.agent) ?? AGENT_IDS;
  const project = await openProject(process.cwd());
  const connections = (await listConnections(project)).filter(({ agent }) => agents.includes(agent));
  // The user's own hooks serve other projects too, so they go only when they are named.
  const chosen = connections.filter(({ scope }) => (flags.scope ? scope === flags.scope : scope !== "user"));

  for (const connection of chosen) {
    await disconnectAgent(project, connection);
    console.log(`Disconnected ${AGENTS[connection.agent].title} in ${showPath(connection.path)}.`);
  }
  if (chosen.length === 0) {
    console.log("There are no hooks to take out there.");
  }
  for (const { agent, scope } of connections.filter((connection) => !chosen.includes(connection))) {
    console.log(`${AGENTS[agent].title} is still connected. To end that, run kizu teardown --scope ${scope}.`);
  }
}
