import { AGENTS, type AgentId, type EventKind } from "../agents";
import { commandLine } from "./shell";

/** Timeouts are in seconds. The review gate snapshots the working tree at a prompt, and waits for a model at a stop. */
const HOOKS: Record<EventKind, { command: string; timeout: number; takesReview?: true }> = {
  prompt: { command: "hook-log-event", timeout: 60, takesReview: true },
  beforeTool: { command: "hook-log-event", timeout: 30 },
  afterTool: { command: "hook-post-tool", timeout: 30 },
  toolFailed: { command: "hook-log-event", timeout: 30 },
  stop: { command: "hook-stop", timeout: 600, takesReview: true },
  end: { command: "hook-log-event", timeout: 3 },
  settings: { command: "hook-stop", timeout: 30 },
};

const OUR_COMMAND =
  /^(?:& )?(.*\bkizu(?:\.js|\.cmd)?'?) hook-(?:log-event|post-tool|stop)(?: --review| --fallback)?(?:; exit 0)?$/;

/** With "fallback", each project's own choice decides whether the hooks act, and whether they review. */
export type HookMode = "plain" | "review" | "fallback";

/** False for a command of the user's that runs kizu and something else too. */
export function isOurCommand(command: string): boolean {
  const [, program] = OUR_COMMAND.exec(command) ?? [];
  return program !== undefined && !/[;&|]/.test(program.replace(/"'+"|'[^']*'|\\'/g, ""));
}

export function modeOf(commands: string[]): HookMode | undefined {
  const flagged = (["fallback", "review"] as const).find((mode) =>
    commands.some((command) => new RegExp(` --${mode}(;|$)`).test(command)),
  );
  return flagged ?? (commands.length > 0 ? "plain" : undefined);
}

/** Our entry for each of the agent's events. `kizu` is the command that starts kizu. */
export function hookEntries(id: AgentId, kizu: string[], mode: HookMode): [event: string, entry: object][] {
  const agent = AGENTS[id];
  const { edit, shell } = agent.tools;
  const matchers: Partial<Record<EventKind, string>> = {
    // Scars and the gate need to know when each shell command starts and ends.
    beforeTool: `^(${edit}|${shell})$`,
    afterTool: `^(${edit}|${shell})$`,
    toolFailed: `^(${shell})$`,
  };
  return (Object.entries(agent.events) as [EventKind, string][])
    .filter(([kind]) => mode !== "plain" || (kind !== "settings" && kind !== "toolFailed"))
    .map(([kind, event]) => {
      const { command, timeout, takesReview } = HOOKS[kind];
      const flags = mode === "fallback" || (mode === "review" && takesReview) ? [`--${mode}`] : [];
      const ending = agent.blocksOnFailure?.includes(kind) ? "; exit 0" : "";
      const line = commandLine([...kizu, command, ...flags]) + ending;
      return [event, agent.hookEntry({ matcher: matchers[kind], command: line, timeout }, kind)];
    });
}
