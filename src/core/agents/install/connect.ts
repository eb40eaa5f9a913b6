import { t } from "@vscode/l10n";
import { setExcluded } from "../../git/exclude";
import { listPaths } from "../../git/list";
import { requireRepository, type Project, type Repository } from "../../git/repository";
import { statePath } from "../../git/state";
import { listWorktrees } from "../../git/worktrees";
import { withLock } from "../../storage/lock";
import { messageOf } from "../../system/error";
import { confine, pathFrom, realPath } from "../../system/files";
import { AGENT_IDS, AGENTS, type AgentId } from "../agents";
import { findConnectedProject } from "../connected-projects";
import { settingsPath } from "./agent-files";
import { updateFallback, userSettings } from "./fallback";
import { readReceipt } from "./receipt";
import { readHookMode, removeHooks, writeHooks, type AgentSettings } from "./settings-file";
import { findProgram } from "./shell";

/** A settings file that holds our hooks. */
export interface Connection extends AgentSettings {
  /** The working tree that the file is in. There is none for the user's own settings. */
  root?: string;
  /** Whether the review gate is on. */
  review: boolean;
}

export interface ConnectRequest extends Pick<Connection, "agent" | "scope" | "review"> {
  /** What starts kizu on this machine. A shared file gets plain `kizu` instead. */
  command: string[];
}

/** Adds our hooks, or brings them up to date. The notices say what else was done, and what is left for the user. */
export async function connectAgent(project: Project, request: ConnectRequest, env = process.env) {
  const { agent, scope } = request;
  const { connection, notices } =
    scope === "user" ? connectUser(request, env) : await connectProject(requireRepository(project), request, env);
  notices.push(agent === "codex" && t`Codex skips new hooks until you trust them. Run /hooks in Codex.`);
  return { connection, notices: notices.filter((notice) => typeof notice === "string") };
}

interface Connected {
  connection: Connection;
  notices: (string | false)[];
}

function connectUser({ agent, review, command }: ConnectRequest, env: NodeJS.ProcessEnv): Connected {
  const connection = { ...userSettings(agent, env), review };
  writeHooks(connection, command, review ? "review" : "plain", env);
  return { connection, notices: [] };
}

async function connectProject(
  repository: Repository,
  request: ConnectRequest,
  env: NodeJS.ProcessEnv,
): Promise<Connected> {
  const { root } = repository;
  const { agent, review, command } = request;
  const path = confine(root, settingsPath(root, agent, request.scope, env));
  const fromRoot = pathFrom(root, path);
  const isTracked = (await listPaths(repository, "tracked", `:(literal,icase)${fromRoot}`)).length > 0;
  const scope = isTracked ? "project-shared" : request.scope;

  const connection = { agent, scope, path, root, review };
  // Write the hooks before excluding the file from git. If this is interrupted, teardown finds the file by its hooks.
  writeHooks(connection, scope === "project-shared" ? ["kizu"] : command, review ? "review" : "plain", env);
  await exclude(repository, fromRoot, scope === "project-local");

  const notices = [
    scope !== request.scope && t`${fromRoot} is tracked by git, so its hooks name no path of this machine.`,
    scope === "project-shared" && !findProgram("kizu", env) && t`These hooks run only where kizu is on the PATH.`,
    await reachOtherFolders(repository, { ...request, scope }, env),
  ];
  return { connection, notices };
}

/** Returns a notice if that took fallback hooks. The project's own hooks stay if those cannot be written. */
async function reachOtherFolders(
  { gitDir, commonDir }: Repository,
  request: ConnectRequest,
  env: NodeJS.ProcessEnv,
): Promise<string | false> {
  const { agent, ...choice } = request;
  const isReadEverywhere =
    AGENTS[agent].sharesLocalSettings && choice.scope === "project-local" && gitDir === commonDir;
  if (isReadEverywhere && !findConnectedProject(commonDir, agent, env)) {
    return false;
  }
  try {
    await updateFallback(agent, env, (all) => [
      ...all.filter((it) => it.commonDir !== commonDir),
      { commonDir, ...choice },
    ]);
    const { path } = userSettings(agent, env);
    return t`In this project's other worktrees and subfolders, it uses hooks in ${path}.`;
  } catch (error) {
    return t`It is not connected in other worktrees or subfolders. ${messageOf(error)}`;
  }
}

/** Takes out what `connectAgent` put in, and nothing else. */
export async function disconnectAgent(project: Project, connection: Connection, env = process.env): Promise<void> {
  const { agent, scope, root } = connection;
  if (scope === "user") {
    removeHooks(connection, env);
    // Connected projects need their fallback hooks again.
    return updateFallback(agent, env, (all) => all);
  }

  const repository = requireRepository(project);
  if (root) {
    await exclude(repository, pathFrom(root, confine(root, connection.path)), false);
    removeHooks(connection, env);
  }
  if (projectConnections(repository, await listWorktrees(repository), agent, env).length === 0) {
    await updateFallback(agent, env, (all) => all.filter((it) => it.commonDir !== repository.commonDir));
  }
}

/** In any worktree of this project, and in the user's own settings. */
export async function listConnections({ repository }: Project, env = process.env): Promise<Connection[]> {
  const worktrees = repository ? await listWorktrees(repository) : [];
  return AGENT_IDS.flatMap((agent) => {
    const user = connectionIn(userSettings(agent, env));
    if (!repository) {
      return user;
    }
    const files = projectConnections(repository, worktrees, agent, env);
    return [...(files.length > 0 ? files : fallbackConnection(repository, agent, env)), ...user];
  });
}

/** Another worktree's shared settings are left out: they belong to its branch. */
function projectConnections(own: Repository, worktrees: { root: string }[], agent: AgentId, env: NodeJS.ProcessEnv) {
  const found = worktrees.flatMap(({ root }) =>
    (["project-local", "project-shared"] as const).flatMap((scope) => {
      const path = realPath(settingsPath(root, agent, scope, env));
      return connectionIn({ agent, scope: readReceipt(path, env)?.scope ?? scope, path }).map((it) => ({
        ...it,
        root,
      }));
    }),
  );
  // Some agents have one file for both scopes. In a home folder that is a repository, it is the user's own too.
  return [...new Map(found.map((it) => [it.path, it])).values()].filter(
    ({ root, scope }) => scope === "project-local" || (scope === "project-shared" && root === own.root),
  );
}

/** The connection outlasts the worktree whose settings file it was made in. */
function fallbackConnection({ commonDir }: Repository, agent: AgentId, env: NodeJS.ProcessEnv): Connection[] {
  const project = findConnectedProject(commonDir, agent, env);
  return project ? [{ ...userSettings(agent, env), scope: project.scope, review: project.review }] : [];
}

function connectionIn(settings: AgentSettings): Connection[] {
  const mode = readHookMode(settings.path);
  return mode === "plain" || mode === "review" ? [{ ...settings, review: mode === "review" }] : [];
}

function exclude(repository: Repository, path: string, isExcluded: boolean): Promise<void> {
  return withLock(statePath(repository, "exclude"), () => setExcluded(repository, path, isExcluded));
}
