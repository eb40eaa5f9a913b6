import { AGENTS, type AgentId, type Moment } from "../agents";
import { commandLine } from "./shell";

/** Seconds. The review gate snapshots the working tree at a prompt, and waits for a model at a stop. */
const HOOKS: Record<Moment, { command: string; timeout: number; takesReview?: true }> = {
  prompt: { command: "hook-log-event", timeout: 60, takesReview: true },
  beforeTool: { command: "hook-log-event", timeout: 30 },
  afterTool: { command: "hook-post-tool", timeout: 30 },
  stop: { command: "hook-stop", timeout: 600, takesReview: true },
  end: { command: "hook-log-event", timeout: 3 },
  settings: { command: "hook-stop", timeout: 30 },
};

/** A command of ours, and not a line of the user's that does something else too. */
export function isOurCommand(command: string): boolean {
  const [, program] =
    /^(?:& )?(.*\bkizu(?:\.js|\.cmd)?'?) hook-(?:log-event|post-tool|stop)(?: --review)?(?:; exit 0)?$/.exec(command) ??
    [];
  return program !== undefined && !/[;&|]/.test(program.replace(/'[^']*'|\\'/g, ""));
}

/** Our entry for each of the agent's events. `kizu` is the command that starts kizu. */
export function hookEntries(id: AgentId, kizu: string[], review: boolean): [event: string, entry: object][] {
  const agent = AGENTS[id];
  const { edit, shell } = agent.tools;
  const matchers: Partial<Record<Moment, string>> = { beforeTool: `^(${edit})$`, afterTool: `^(${edit}|${shell})$` };
  return (Object.entries(agent.events) as [Moment, string][])
    .filter(([moment]) => review || moment !== "settings")
    .map(([moment, event]) => {
      const { command, timeout, takesReview } = HOOKS[moment];
      const words = [...kizu, command, ...(review && takesReview ? ["--review"] : [])];
      const ending = agent.failureVetoes?.includes(moment) ? "; exit 0" : "";
      return [event, agent.entry(commandLine(words, agent) + ending, timeout, matchers[moment])];
    });
}
