// All that differs between agents. Hooks load this after every edit, so it imports nothing.

/** The events that hooks run on. */
export type EventKind = "prompt" | "beforeTool" | "afterTool" | "toolFailed" | "stop" | "end" | "settings";

export const SCOPES = ["project-local", "project-shared", "user"] as const;

export type Scope = (typeof SCOPES)[number];

export interface Agent {
  title: string;
  /** Programs on the PATH and files in a project that show that it is used. */
  detectedBy: { programs: string[]; paths: string[] };
  /** Its folder in the home folder, the variable that moves it, and the one that stands for the home folder. */
  home: { folder: string; variable?: string; homeVariable?: string };
  /** Its settings files, from the project's root. The "user" one is from its folder in `home`. */
  settings: Record<Scope, string>;
  /** It reads the main checkout's "project-local" settings from every worktree and subfolder. */
  sharesLocalSettings?: true;
  /** Keys that a settings file needs besides its hooks. */
  header?: { version: number };
  events: Partial<Record<EventKind, string>>;
  /** Events that it blocks when a hook fails, as ours do where kizu is not installed. */
  blocksOnFailure?: EventKind[];
  /** Patterns for the names of its tools. */
  tools: { edit: string; shell: string };
  /** One item of an event's list in its settings. The timeout is given in seconds. */
  hookEntry(hook: { command: string; timeout: number; matcher?: string }, kind: EventKind): object;
  /** What a hook must answer to let it go on, where saying nothing will not do. */
  requiredOutput?: Partial<Record<EventKind, object>>;
  /** The hook output that adds text to its context after a tool call or a prompt. */
  contextOutput(text: string, eventName: string): object;
  /** The output that keeps it from stopping. */
  blockOutput(reason: string): object;
}

const EVENTS = {
  prompt: "UserPromptSubmit",
  beforeTool: "PreToolUse",
  afterTool: "PostToolUse",
  stop: "Stop",
  end: "SessionEnd",
};

const groupedEntry: Agent["hookEntry"] = ({ command, timeout, matcher }) => ({
  matcher,
  hooks: [{ type: "command", command, timeout }],
});
const context = (additionalContext: string, hookEventName: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});
const block = (reason: string) => ({ decision: "block", reason });

const claudeCode: Agent = {
  title: "Claude Code",
  detectedBy: { programs: ["claude"], paths: [".claude", "CLAUDE.md"] },
  home: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  settings: {
    "project-local": ".claude/settings.local.json",
    "project-shared": ".claude/settings.json",
    user: "settings.json",
  },
  sharesLocalSettings: true,
  events: { ...EVENTS, toolFailed: "PostToolUseFailure", settings: "ConfigChange" },
  // Claude Code does not block, but Copilot does, and it runs these settings too.
  blocksOnFailure: ["beforeTool"],
  tools: { edit: "Write|Edit|NotebookEdit", shell: "Bash|PowerShell" },
  hookEntry: groupedEntry,
  contextOutput: context,
  blockOutput: block,
};

const codex: Agent = {
  title: "Codex",
  detectedBy: { programs: ["codex"], paths: [".codex"] },
  home: { folder: ".codex", variable: "CODEX_HOME" },
  settings: { "project-local": ".codex/hooks.json", "project-shared": ".codex/hooks.json", user: "hooks.json" },
  events: EVENTS,
  tools: { edit: "apply_patch", shell: "Bash" },
  hookEntry: groupedEntry,
  contextOutput: context,
  blockOutput: block,
};

const gemini: Agent = {
  title: "Gemini CLI",
  detectedBy: { programs: ["gemini"], paths: [".gemini", "GEMINI.md"] },
  home: { folder: ".gemini", homeVariable: "GEMINI_CLI_HOME" },
  settings: {
    "project-local": ".gemini/settings.json",
    "project-shared": ".gemini/settings.json",
    user: "settings.json",
  },
  events: { ...EVENTS, prompt: "BeforeAgent", beforeTool: "BeforeTool", afterTool: "AfterTool", stop: "AfterAgent" },
  blocksOnFailure: ["prompt", "beforeTool", "afterTool", "stop"],
  tools: { edit: "write_file|replace", shell: "run_shell_command" },
  hookEntry: (hook, kind) => groupedEntry({ ...hook, timeout: hook.timeout * 1000 }, kind),
  contextOutput: context,
  blockOutput: block,
};

/** The CLI and VS Code read the same files, but different fields of the output, so both are written. */
const copilot: Agent = {
  title: "GitHub Copilot",
  detectedBy: { programs: ["copilot"], paths: [".github/copilot-instructions.md", ".github/hooks"] },
  home: { folder: ".copilot", variable: "COPILOT_HOME" },
  settings: {
    "project-local": ".github/hooks/kizu.local.json",
    "project-shared": ".github/hooks/kizu.json",
    user: "hooks/kizu.json",
  },
  header: { version: 1 },
  events: EVENTS,
  blocksOnFailure: ["beforeTool"],
  tools: {
    edit: "Write|Edit|create|edit|apply_patch|editFiles|create_file|insert_edit_into_file|edit_notebook_file|(multi_)?replace_string_in_file",
    shell: "Bash|bash|powershell|run_in_terminal",
  },
  hookEntry: (hook) => ({ type: "command", ...hook }),
  contextOutput: (text, eventName) => ({ additionalContext: text, ...context(text, eventName) }),
  blockOutput: (reason) => ({ ...block(reason), hookSpecificOutput: { hookEventName: "Stop", ...block(reason) } }),
};

const cursor: Agent = {
  title: "Cursor",
  detectedBy: { programs: ["cursor", "cursor-agent"], paths: [".cursor", ".cursorrules"] },
  home: { folder: ".cursor" },
  settings: { "project-local": ".cursor/hooks.json", "project-shared": ".cursor/hooks.json", user: "hooks.json" },
  header: { version: 1 },
  events: {
    prompt: "beforeSubmitPrompt",
    beforeTool: "preToolUse",
    afterTool: "postToolUse",
    stop: "stop",
    end: "sessionEnd",
  },
  tools: { edit: "Write|Delete", shell: "Shell" },
  // By default it ignores a stop hook after five follow-ups in a conversation. Ours count their own, for each turn.
  hookEntry: (hook, kind) => (kind === "stop" ? { ...hook, loop_limit: null } : hook),
  requiredOutput: { prompt: { continue: true }, beforeTool: { permission: "allow" }, afterTool: {}, stop: {} },
  contextOutput: (text, eventName) => (eventName === "postToolUse" ? { additional_context: text } : {}),
  blockOutput: (reason) => ({ followup_message: reason }),
};

export const AGENTS = { "claude-code": claudeCode, codex, gemini, copilot, cursor };

export type AgentId = keyof typeof AGENTS;

export const AGENT_IDS = Object.keys(AGENTS) as AgentId[];

/** The edit log may name an agent that only a newer release knows. */
export function agentTitle(id: string): string {
  return Object.hasOwn(AGENTS, id) ? AGENTS[id as AgentId].title : id;
}
