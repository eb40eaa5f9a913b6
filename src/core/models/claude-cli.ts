import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { parseJson } from "../system/json";
import { oneLine } from "../text/printable";
import { runClaude, type ClaudeRun } from "./claude-process";
import type { Endpoint } from "./endpoint";
import { ModelError, type CallOptions, type Prompt, type Reply } from "./model";

const OUTPUT = ["--print", "--output-format", "stream-json", "--verbose"];
/** No hooks, plugins, CLAUDE.md or saved session. `--bare` would also turn off the subscription. */
const PLAIN = ["--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"];
/** It can edit files in its own folder, and do nothing else. */
const CONFINED = [
  "--restricted",
  "--tools=Read,Write,Edit,Glob,Grep",
  "--permission-mode=acceptEdits",
  "--permission-prompts=none",
];

const count = z.catch(z.number(), 0);
const resultShape = z.object({
  type: z.literal("result"),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.catch(z.string(), ""),
  structured_output: z.optional(z.unknown()),
  stop_reason: z.nullish(z.string()),
  api_error: z.nullish(z.string()),
  api_error_status: z.nullish(z.number()),
  total_cost_usd: count,
  usage: z.object({
    input_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    output_tokens: count,
  }),
});
type Result = z.output<typeof resultShape>;

export function askClaudeCli({ model }: Endpoint, prompt: Prompt, call: CallOptions, env: NodeJS.ProcessEnv) {
  // Streamed, so that a long answer does not look like a timeout.
  const args = ["--tools=", "--include-partial-messages", "--json-schema", JSON.stringify(prompt.schema.json)];
  const effort = prompt.effort ? [`--effort=${prompt.effort}`] : [];
  return runForReply(model, [...args, ...effort], {
    ...call,
    // `Asker` does the retries, and counts them.
    env: { ...env, CLAUDE_CODE_MAX_RETRIES: "0" },
    input: prompt.user,
    files: { "system-prompt-file": prompt.system },
  });
}

export interface GenerationRequest extends Omit<ClaudeRun, "input" | "files"> {
  task: string;
  /** Given to it as its CLAUDE.md would be. */
  guidelines: string;
  folder: string;
  confined: boolean;
}

/** Has the Claude CLI write code in a folder. */
export function generateWithClaudeCli({ model }: Endpoint, { task, guidelines, confined, ...run }: GenerationRequest) {
  const args = confined ? CONFINED : ["--dangerously-skip-permissions"];
  return runForReply(model, args, { ...run, input: task, files: { "append-system-prompt-file": guidelines } });
}

async function runForReply(model: string, args: string[], { allowance, ...run }: ClaudeRun): Promise<Reply> {
  const limit = allowance ? [`--max-budget-usd=${allowance.usd}`] : [];
  const { stdout, stderr } = await runClaude([...OUTPUT, ...PLAIN, ...args, ...limit, `--model=${model}`], run);

  const result = stdout
    .split("\n")
    .map((line) => (line.includes('"result"') ? parseJson(line, resultShape) : undefined))
    .findLast((event) => event !== undefined);
  if (!result) {
    const detail = oneLine(stderr).slice(0, 300);
    throw new ModelError(
      "denied",
      t`The Claude CLI ended without an answer (${detail}). If that names no cause, run claude update.`,
    );
  }
  allowance?.onCost(result.total_cost_usd);
  return replyIn(result);
}

function replyIn(result: Result): Reply {
  const { usage, structured_output } = result;
  const stoppedBy = result.is_error ? reasonForStop(result) : undefined;
  if (result.is_error && !stoppedBy) {
    const status = result.api_error === "no_credential" ? 401 : (result.api_error_status ?? undefined);
    throw Object.assign(new Error(result.result), { status });
  }
  return {
    text: structured_output === undefined ? result.result : JSON.stringify(structured_output),
    stoppedBy,
    inputTokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheWriteTokens: usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
  };
}

/** The CLI reports as errors some replies that did arrive. */
function reasonForStop({ subtype, stop_reason, api_error }: Result): string | undefined {
  if (stop_reason === "refusal") {
    return stop_reason;
  }
  if (api_error === "max_output_tokens") {
    return api_error;
  }
  return subtype === "success" ? undefined : subtype;
}

/** Whether it says that it is signed in. Its tokens are never read. */
export async function isClaudeSignedIn(env: NodeJS.ProcessEnv): Promise<boolean> {
  const { stdout } = await runClaude(["auth", "status"], { env, signal: AbortSignal.timeout(30_000) });
  return parseJson(stdout, z.object({ loggedIn: z.boolean() }))?.loggedIn ?? false;
}
