// Reads any agent's payload. Agents run each other's settings, so only the payload can tell who sent it.
import { resolve } from "node:path";
import { AGENTS, type AgentId, type EventKind } from "../agents";
import { fileNameFor } from "./marks";

type Fields = Record<string, unknown>;

export interface HookEvent {
  agent: AgentId;
  kind: EventKind | undefined;
  /** Safe as a file name. */
  session: string;
  /** Where the agent works. */
  folders: string[];
  /** The one of `folders` that its commands run in. */
  cwd: string;
  tool: string;
  /** The tool's input, as JSON. */
  input: string;
  /** The command line, if the tool is its shell. */
  command: string | undefined;
  /** The absolute paths that the tool edits. */
  paths: string[];
  /** The same before and after one tool call. */
  callId: string;
  /** The same if one event is delivered twice. Not every agent sends it. */
  deliveryId: string | undefined;
  prompt: string;
  /** Its last words before a stop. Not every agent sends them. */
  reply: string | undefined;
  transcriptPath: string | undefined;
  /** At a stop: a command or a subagent of its is still running. */
  hasBackgroundWork: boolean;
  /** What `kizu scar resolve` printed for the hook to do. */
  relayed: string[];
  /** The user interrupted the agent, or it failed. */
  isAborted: boolean;
}

export const RELAY_PREFIX = "kizu-resolve:";

const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/gm;

/** `expected` is used when the payload names no event. */
export function parseEvent(json: string, expected: EventKind, cwd: string, env: NodeJS.ProcessEnv): HookEvent {
  const payload = payloadOf(json);
  const agent = senderOf(payload);
  const { events, tools } = AGENTS[agent];
  const [name] = strings(payload.hook_event_name, payload.hookEventName);
  const [session = ""] = strings(payload.session_id, payload.sessionId, payload.conversation_id);
  const [tool = ""] = strings(payload.tool_name);
  const [id] = strings(payload.tool_use_id);
  const [timestamp] = strings(payload.timestamp);

  const [own = cwd, ...others] = strings(payload.cwd, payload.workspace_roots).map(nativePath);
  const edited = new RegExp(`^(${tools.edit})$`).test(tool) ? editedPaths(payload.tool_input) : [];
  const isShell = new RegExp(`^(${tools.shell})$`).test(tool);
  const paths = [...new Set(edited.map((path) => resolve(own, nativePath(path))))];
  return {
    agent,
    kind: name ? (Object.keys(events) as EventKind[]).find((kind) => events[kind] === name) : expected,
    session: fileNameFor(session),
    // The agent may have changed folder, even into another repository.
    folders: [...strings(agent === "claude-code" && env.CLAUDE_PROJECT_DIR), own, ...others],
    cwd: own,
    tool,
    input: JSON.stringify(payload.tool_input ?? {}),
    command: isShell ? strings(fieldsOf(payload.tool_input).command).join(" ") : undefined,
    paths,
    callId: fileNameFor(id ?? JSON.stringify([tool, payload.tool_input])),
    deliveryId: timestamp && fileNameFor(timestamp),
    prompt: strings(payload.prompt).join(""),
    reply: strings(payload.last_assistant_message, payload.prompt_response)[0],
    transcriptPath: strings(payload.transcript_path)[0],
    hasBackgroundWork: Array.isArray(payload.background_tasks) && payload.background_tasks.length > 0,
    relayed: relayedIn(payload),
    isAborted: payload.status === "aborted" || payload.status === "error",
  };
}

function payloadOf(json: string): Fields {
  try {
    return fieldsOf(JSON.parse(json.trimStart()));
  } catch {
    throw new Error("Its input is not an agent's JSON. Agents run this command; connect one with kizu init.");
  }
}

/** Editors spell a path on Windows as its URI does, with a slash before the drive. */
function nativePath(path: string): string {
  return process.platform === "win32" ? path.replace(/^\/(?=[a-z]:)/i, "") : path;
}

function senderOf(payload: Fields): AgentId {
  if ("cursor_version" in payload || "workspace_roots" in payload) {
    return "cursor";
  }
  if (/^(Before|After)/.test(String(payload.hook_event_name))) {
    return "gemini";
  }
  return "turn_id" in payload ? "codex" : "timestamp" in payload ? "copilot" : "claude-code";
}

function editedPaths(input: unknown): string[] {
  const { file_path, notebook_path, path, filePath, files, replacements, ...rest } = fieldsOf(input);
  const several = Array.isArray(replacements) ? replacements.map((it) => fieldsOf(it).filePath) : [];
  const named = strings(file_path, notebook_path, path, filePath, files, several);
  const patch = strings(input, rest.command, rest.input, rest.patch).join("\n");
  return named.length > 0 ? named : [...patch.matchAll(PATCHED_FILE)].map(([, file = ""]) => file.trim());
}

/** Reads only the output of `scar resolve`, so that printing a file cannot resolve a scar. */
function relayedIn({ tool_input, tool_response, tool_result, tool_output }: Fields): string[] {
  const isResolve = strings(fieldsOf(tool_input).command).some((command) => /\bscar resolve\b/.test(command));
  const output = isResolve ? JSON.stringify([tool_response, tool_result, tool_output]) : "";
  return output
    .split(RELAY_PREFIX)
    .slice(1)
    .map((rest) => /^[\w-]*/.exec(rest)?.[0] ?? "");
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function strings(...values: unknown[]): string[] {
  return values.flat().filter((value): value is string => typeof value === "string" && value !== "");
}
