// All that differs between agents. Hooks load this after every edit, so it imports nothing.

/** The moments that hooks run at. */
export type Moment = "prompt" | "beforeTool" | "afterTool" | "stop" | "end" | "settings";

export const SCOPES = ["project-local", "project-shared", "user"] as const;

export type Scope = (typeof SCOPES)[number];

export interface Agent {
  title: string;
  /** Its programs, and the files in a project that show it in use. */
  signs: { programs: string[]; paths: string[] };
  /** Its folder in the home folder, and the variable that moves it. */
  home: { folder: string; variable?: string };
  /** From the project's root, or for "user" from its own folder. */
  settings: Record<Scope, string>;
  /** What a settings file must hold beside its hooks. */
  header?: { version: number };
  events: Partial<Record<Moment, string>>;
  /** Where it takes a hook that fails, as one does when kizu is not installed, for a veto. */
  failureVetoes?: Moment[];
  /** Patterns for the names of its tools. */
  tools: { edit: string; shell: string };
  /** What runs its hooks on Windows. */
  windowsShell: "sh" | "powershell";
  /** One item of an event's list in its settings. */
  entry(command: string, seconds: number, matcher?: string): object;
  /** The output that adds to what it knows after a tool. */
  tell(text: string): object;
  /** The output that keeps it from stopping. */
  hold(reason: string): object;
}

const EVENTS = {
  prompt: "UserPromptSubmit",
  beforeTool: "PreToolUse",
  afterTool: "PostToolUse",
  stop: "Stop",
  end: "SessionEnd",
};

const grouped: Agent["entry"] = (command, timeout, matcher) => ({
  matcher,
  hooks: [{ type: "command", command, timeout }],
});
const context = (hookEventName: string, additionalContext: string) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});
const block = (reason: string) => ({ decision: "block", reason });

const claudeCode: Agent = {
  title: "Claude Code",
  signs: { programs: ["claude"], paths: [".claude", "CLAUDE.md"] },
  home: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  settings: {
    "project-local": ".claude/settings.local.json",
    "project-shared": ".claude/settings.json",
    user: "settings.json",
  },
  events: { ...EVENTS, settings: "ConfigChange" },
  // It is Copilot that does, when it runs these settings.
  failureVetoes: ["beforeTool"],
  tools: { edit: "Write|Edit|NotebookEdit", shell: "Bash|PowerShell" },
  windowsShell: "sh",
  entry: grouped,
  tell: (text) => context("PostToolUse", text),
  hold: block,
};

const codex: Agent = {
  title: "Codex",
  signs: { programs: ["codex"], paths: [".codex"] },
  home: { folder: ".codex", variable: "CODEX_HOME" },
  settings: { "project-local": ".codex/hooks.json", "project-shared": ".codex/hooks.json", user: "hooks.json" },
  events: EVENTS,
  tools: { edit: "apply_patch", shell: "Bash" },
  windowsShell: "powershell",
  entry: grouped,
  tell: (text) => context("PostToolUse", text),
  hold: block,
};

const gemini: Agent = {
  title: "Gemini CLI",
  signs: { programs: ["gemini"], paths: [".gemini", "GEMINI.md"] },
  home: { folder: ".gemini" },
  settings: {
    "project-local": ".gemini/settings.json",
    "project-shared": ".gemini/settings.json",
    user: "settings.json",
  },
  events: { ...EVENTS, prompt: "BeforeAgent", beforeTool: "BeforeTool", afterTool: "AfterTool", stop: "AfterAgent" },
  failureVetoes: ["prompt", "beforeTool", "afterTool", "stop"],
  tools: { edit: "write_file|replace", shell: "run_shell_command" },
  windowsShell: "powershell",
  entry: (command, seconds, matcher) => grouped(command, seconds * 1000, matcher),
  tell: (text) => context("AfterTool", text),
  hold: block,
};

/** The CLI and VS Code read the same files. Each finds its answer in a place of its own. */
const copilot: Agent = {
  title: "GitHub Copilot",
  signs: { programs: ["copilot"], paths: [".github/copilot-instructions.md", ".github/hooks"] },
  home: { folder: ".copilot", variable: "COPILOT_HOME" },
  settings: {
    "project-local": ".github/hooks/kizu.local.json",
    "project-shared": ".github/hooks/kizu.json",
    user: "hooks/kizu.json",
  },
  header: { version: 1 },
  events: EVENTS,
  failureVetoes: ["beforeTool"],
  tools: {
    edit: "Write|Edit|create|edit|apply_patch|editFiles|create_file|insert_edit_into_file|edit_notebook_file|(multi_)?replace_string_in_file",
    shell: "Bash|bash|powershell|run_in_terminal",
  },
  windowsShell: "powershell",
  entry: (command, timeout, matcher) => ({ type: "command", matcher, command, timeout }),
  tell: (text) => ({ additionalContext: text, ...context("PostToolUse", text) }),
  hold: (reason) => ({ ...block(reason), hookSpecificOutput: { hookEventName: "Stop", ...block(reason) } }),
};

const cursor: Agent = {
  title: "Cursor",
  signs: { programs: ["cursor", "cursor-agent"], paths: [".cursor", ".cursorrules"] },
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
  windowsShell: "powershell",
  entry: (command, timeout, matcher) => ({ matcher, command, timeout }),
  tell: (text) => ({ additional_context: text }),
  hold: (reason) => ({ followup_message: reason }),
};

export const AGENTS = { "claude-code": claudeCode, codex, gemini, copilot, cursor };

export type AgentId = keyof typeof AGENTS;

export const AGENT_IDS = Object.keys(AGENTS) as AgentId[];
