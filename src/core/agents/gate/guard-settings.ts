// Claude Code applies edited settings at once, so an agent could turn off its own stop hook. We refuse that edit.
import { parse } from "jsonc-parser/lib/esm/main.js";
import { digest } from "../../system/digest";
import { readIfPresent } from "../../system/files";
import { AGENT_IDS, SCOPES } from "../agents";
import type { HookResult } from "../hooks/request";
import type { Session } from "../hooks/session";
import { settingsPath } from "../install/agent-files";
import { readTurn } from "./state";

export function settingsDigest(root: string, env: NodeJS.ProcessEnv): string {
  const project = env.CLAUDE_PROJECT_DIR ?? root;
  const files = AGENT_IDS.flatMap((agent) => SCOPES.map((scope) => settingsPath(project, agent, scope, env)));
  return digest(
    files.map((path) => {
      const settings = parse(readIfPresent(path)?.toString() ?? "") as Record<string, unknown> | undefined;
      return [settings?.hooks, settings?.hooksConfig, settings?.disableAllHooks, settings?.env];
    }),
  );
}

/** Refuses changes to hooks during a gated turn. Other changes, such as a new permission, are allowed. */
export function guardSettings(session: Session, env: NodeJS.ProcessEnv): HookResult {
  const turn = readTurn(session);
  return turn?.isOpen && turn.settings !== settingsDigest(session.root, env)
    ? { message: "The review gate is on, so hooks cannot be changed in the middle of a turn." }
    : {};
}
