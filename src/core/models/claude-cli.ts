import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { parseJson } from "../system/json";
import { oneLine } from "../system/text";
import { runClaude } from "./claude-process";
import type { Endpoint } from "./endpoint";
import { ModelError, type Call, type Prompt, type Reply } from "./model";

/** Streamed, so that a long answer shows signs of life. */
const OUTPUT = ["--print", "--output-format", "stream-json", "--verbose", "--include-partial-messages"];
/** No tools, hooks, plugins, CLAUDE.md or saved session. `--bare` would also turn off the subscription. */
const CONFINED = [
  "--tools=",
  "--safe-mode",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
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
  usage: z.object({
    input_tokens: count,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
    output_tokens: count,
  }),
});
type Result = z.output<typeof resultShape>;

export async function askClaudeCli({ model }: Endpoint, prompt: Prompt, call: Call, env: NodeJS.ProcessEnv) {
  // The instructions go in a file, because an argument cannot hold a line break on Windows.
  const task = ["--system-prompt-file=system.txt", "--json-schema", JSON.stringify(prompt.schema.json)];
  const { stdout, stderr } = await runClaude([...OUTPUT, ...CONFINED, ...task, `--model=${model}`], {
    ...call,
    env,
    input: prompt.user,
    files: { "system.txt": prompt.system },
  });

  const result = stdout
    .split("\n")
    .map((line) => (line.includes('"result"') ? parseJson(line, resultShape) : undefined))
    .findLast((event) => event !== undefined);
  if (!result) {
    const detail = oneLine(stderr).slice(0, 300);
    throw new ModelError("denied", t`The Claude CLI ended without an answer (${detail}). Run claude update.`);
  }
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
