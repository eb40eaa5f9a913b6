// A hook's input, and the result of each of its steps.
export interface HookRequest {
  command: "hook-log-event" | "hook-post-tool" | "hook-stop";
  /** The agent's JSON. */
  payload: string;
  /** Whether the review gate is on. */
  review: boolean;
  /** True for a hook that acts only in connected projects. */
  isFallback?: boolean;
  /** The command that started this process. */
  kizu: string[];
  /** Called before source files are parsed for scars. */
  beforeParsing?: () => Promise<void>;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface HookResult {
  /** For the agent, which is never translated. */
  message?: string;
  /** For the user. */
  notice?: string;
}

export function joinResults(...results: HookResult[]): HookResult {
  const joined = (field: keyof HookResult) => results.flatMap((it) => it[field] ?? []).join("\n\n") || undefined;
  return { message: joined("message"), notice: joined("notice") };
}
