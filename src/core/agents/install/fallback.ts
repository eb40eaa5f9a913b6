// Most agents miss a project's hooks in a new worktree, and some in a subfolder. All of them read the user's settings.
// So those get fallback hooks, which act only in the projects that are connected.
import { existsSync } from "node:fs";
import { withLock } from "../../storage/lock";
import { realPath, removeIfPresent } from "../../system/files";
import type { AgentId } from "../agents";
import { connectedProjectsStore, type ConnectedProject } from "../connected-projects";
import { settingsPath } from "./agent-files";
import { readHookMode, removeHooks, writeHooks, type AgentSettings } from "./settings-file";

/** A user's own settings may be a link into their dotfiles. */
export function userSettings(agent: AgentId, env: NodeJS.ProcessEnv): AgentSettings {
  return { agent, scope: "user", path: realPath(settingsPath("", agent, "user", env)) };
}

/** Changes the list of connected projects. The fallback hooks are there for as long as it is not empty. */
export function updateFallback(
  agent: AgentId,
  env: NodeJS.ProcessEnv,
  update: (projects: ConnectedProject[]) => ConnectedProject[],
): Promise<void> {
  const store = connectedProjectsStore(agent, env);
  return withLock(store.path, () => {
    const before = store.readOrRefuse({ projects: [] }).projects;
    const projects = update(before.filter(({ commonDir }) => existsSync(commonDir)));
    const latest = projects.at(-1);
    const settings = userSettings(agent, env);
    const mode = readHookMode(settings.path);
    if (!latest) {
      if (mode === "fallback") {
        removeHooks(settings, env);
      }
      removeIfPresent(store.path);
      return;
    }
    // Hooks for all of the user's projects reach these too.
    if (mode === undefined || mode === "fallback") {
      writeHooks(settings, latest.command, "fallback", env);
    }
    store.write({ projects });
  });
}
