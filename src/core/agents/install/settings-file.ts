// Puts our hooks into one settings file, and takes them out again.
import { existsSync, rmdirSync } from "node:fs";
import { dirname } from "node:path";
import { writeUserFile } from "../../storage/user-file";
import { listIfPresent, readIfPresent, readUtf8ToEdit, removeIfPresent } from "../../system/files";
import { AGENTS, type AgentId, type Scope } from "../agents";
import { hookEntries, modeOf, type HookMode } from "./hook-entries";
import { readReceipt, saveReceipt, type Receipt } from "./receipt";
import { ourCommands, withHooks, withoutHooks } from "./settings-text";

export interface AgentSettings {
  agent: AgentId;
  scope: Scope;
  path: string;
}

/** Nothing if the file has no hooks of ours. */
export function readHookMode(path: string): HookMode | undefined {
  // Parse only files that mention our hooks, so that a syntax error in another is not reported.
  const text = readIfPresent(path)?.toString() ?? "";
  return /kizu.* hook-/.test(text) ? modeOf(ourCommands({ path, text })) : undefined;
}

/** Replaces any that are there. */
export function writeHooks(settings: AgentSettings, command: string[], mode: HookMode, env: NodeJS.ProcessEnv): void {
  const { agent, scope, path } = settings;
  const { text: original, receipt: earlier } = readWithoutHooks(settings, env);
  const isBlank = original === undefined || original.trim() === "";
  const entries = hookEntries(agent, command, mode);
  const { text, found } = withHooks({ path, text: isBlank ? "{}\n" : original }, AGENTS[agent].header ?? {}, entries);

  const newFolders = earlier?.newFolders ?? missingFoldersAbove(path);
  saveReceipt(path, { scope, found: isBlank ? {} : found, blank: isBlank ? original : undefined, newFolders }, env);
  writeUserFile(path, text);
}

/** Takes out what `writeHooks` put in, and nothing else. */
export function removeHooks(settings: AgentSettings, env: NodeJS.ProcessEnv): void {
  const { path } = settings;
  const { text, receipt } = readWithoutHooks(settings, env);
  if (text === undefined) {
    removeIfPresent(path);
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

/** The file's text without our hooks, and nothing if there would be no file. */
function readWithoutHooks(
  { path, agent }: AgentSettings,
  env: NodeJS.ProcessEnv,
): { text?: string; receipt?: Receipt } {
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
