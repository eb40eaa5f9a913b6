// Claude Code takes up edited settings at once, so an agent could switch its own stop hook off. It asks a hook first.
import { parse } from "jsonc-parser/lib/esm/main.js";
import { digest } from "../../system/digest";
import { readIfPresent } from "../../system/files";
import { AGENT_IDS, SCOPES } from "../agents";
import type { Outcome } from "../hooks/request";
import type { Session } from "../hooks/session";
import { settingsPath } from "../setup/places";
import { readBaseline } from "./state";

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

/** Other settings, such as a permission that the user has just granted, go through. */
export function guardSettings(session: Session, env: NodeJS.ProcessEnv): Outcome {
  const baseline = readBaseline(session);
  return baseline?.isJudged === false && baseline.settings !== settingsDigest(session.root, env)
    ? { message: "The review gate is on, so hooks cannot be changed in the middle of a turn." }
    : {};
}
