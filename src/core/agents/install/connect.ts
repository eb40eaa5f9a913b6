import { existsSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { t } from "@vscode/l10n";
import { setExcluded } from "../../git/exclude";
import { listPaths } from "../../git/list";
import { requireRepository, type Project } from "../../git/repository";
import { statePath } from "../../git/state";
import { confine, listIfPresent, pathFrom, readIfPresent, readUtf8ToEdit, realPath } from "../../system/files";
import { withLock } from "../../storage/lock";
import { writeUserFile } from "../../storage/user-file";
import { AGENT_IDS, AGENTS, SCOPES, type AgentId, type Scope } from "../agents";
import { hookEntries } from "./hook-entries";
import { settingsPath } from "./agent-files";
import { readReceipt, saveReceipt, type Receipt } from "./receipt";
import { ourCommands, withHooks, withoutHooks } from "./settings-text";
import { findProgram } from "./shell";

/** A settings file that holds our hooks. */
export interface Connection {
  agent: AgentId;
  scope: Scope;
  path: string;
  /** Whether the review gate is on. */
  review: boolean;
}

export interface ConnectRequest extends Omit<Connection, "path"> {
  /** What starts kizu on this machine. A shared file gets plain `kizu` instead. */
  command: string[];
}

/** Adds our hooks, or brings them up to date. The notices say what is left for the user to do. */
export async function connectAgent(project: Project, request: ConnectRequest, env = process.env) {
  const { agent, review, command } = request;
  const path = safePath(project, request, env);
  const fromRoot = pathFrom(project.root, path);
  const repository = request.scope === "user" ? undefined : requireRepository(project);
  const isTracked = repository && (await listPaths(repository, "tracked", `:(literal,icase)${fromRoot}`)).length > 0;
  const scope = isTracked ? "project-shared" : request.scope;

  const { text: original, receipt: earlier } = readWithoutHooks(path, agent, env);
  const isBlank = original === undefined || original.trim() === "";
  const entries = hookEntries(agent, scope === "project-shared" ? ["kizu"] : command, review);
  const { text, found } = withHooks({ path, text: isBlank ? "{}\n" : original }, AGENTS[agent].header ?? {}, entries);

  const newFolders = earlier?.newFolders ?? missingFoldersAbove(path);
  saveReceipt(path, { scope, found: isBlank ? {} : found, blank: isBlank ? original : undefined, newFolders }, env);
  // Write the hooks before excluding the file from git. If this is interrupted, teardown finds the file by its hooks.
  writeUserFile(path, text);
  if (repository) {
    await withLock(statePath(repository, "exclude"), () =>
      setExcluded(repository, fromRoot, scope === "project-local"),
    );
  }

  const notices = [
    scope !== request.scope && t`${fromRoot} is tracked by git, so its hooks name no path of this machine.`,
    scope === "project-shared" && !findProgram("kizu", env) && t`These hooks run only where kizu is on the PATH.`,
    agent === "codex" && t`Codex skips new hooks until you trust them. Run /hooks in Codex.`,
  ];
  const connection: Connection = { agent, scope, path, review };
  return { connection, notices: notices.filter((notice) => typeof notice === "string") };
}

/** Takes out what `connectAgent` put in, and nothing else. */
export function disconnectAgent(project: Project, connection: Connection, env = process.env): void {
  const path = safePath(project, connection, env);
  const { text, receipt } = readWithoutHooks(path, connection.agent, env);
  if (project.repository && connection.scope !== "user") {
    setExcluded(project.repository, pathFrom(project.root, path), false);
  }
  if (text === undefined) {
    rmSync(path, { force: true });
  } else {
    writeUserFile(path, text);
  }

  for (let left = receipt?.newFolders ?? 0, folder = dirname(path); left > 0; left--, folder = dirname(folder)) {
    if (existsSync(folder) && listIfPresent(folder).length === 0) {
      rmdirSync(folder);
    }
  }
  saveReceipt(path, undefined, env);
}

/** In this project and in the user's own settings. */
export function listConnections({ root, repository }: Project, env = process.env): Connection[] {
  const connections = new Map<string, Connection>();
  for (const agent of AGENT_IDS) {
    for (const scope of SCOPES.filter((it) => repository ?? it === "user")) {
      const path = realPath(settingsPath(root, agent, scope, env));
      // Parse only files that mention our hooks, so that a syntax error in another is not reported.
      const text = readIfPresent(path)?.toString() ?? "";
      const commands = /kizu.* hook-/.test(text) ? ourCommands({ path, text }) : [];
      if (commands.length > 0) {
        const review = commands.some((command) => / --review(;|$)/.test(command));
        connections.set(path, { agent, scope: readReceipt(path, env)?.scope ?? scope, path, review });
      }
    }
  }
  return [...connections.values()];
}

/** A user's own settings may be a link into their dotfiles. A project's may not lead out of it. */
function safePath({ root }: Project, { agent, scope }: Pick<Connection, "agent" | "scope">, env: NodeJS.ProcessEnv) {
  const path = settingsPath(root, agent, scope, env);
  return scope === "user" ? realPath(path) : confine(root, path);
}

/** The file's text without our hooks, and nothing if there would be no file. */
function readWithoutHooks(path: string, agent: AgentId, env: NodeJS.ProcessEnv): { text?: string; receipt?: Receipt } {
  const text = readUtf8ToEdit(path);
  if (!text?.trim() || ourCommands({ path, text }).length === 0) {
    return { text };
  }
  const receipt = readReceipt(path, env);
  const rest = withoutHooks({ path, text }, AGENTS[agent].header ?? {}, receipt?.found ?? {});
  return { text: rest ?? receipt?.blank, receipt };
}

function missingFoldersAbove(path: string): number {
  return existsSync(dirname(path)) ? 0 : 1 + missingFoldersAbove(dirname(path));
}
