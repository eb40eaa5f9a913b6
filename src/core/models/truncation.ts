// Some servers, Ollama among them, cut a prompt down to their window and answer as if they had read all of it.
import { t } from "@vscode/l10n";
import { ModelError, type Prompt, type Reply } from "./model";

/** No window is smaller. A lower count is a placeholder, or leaves out what the server had cached. */
const SMALLEST_WINDOW = 1000;
/** Tokenizers split text at least this finely: into words, numbers and runs of signs. */
const PIECE = /[^\s\p{L}\p{N}]?\p{L}{1,12}|\p{N}+|[^\s\p{L}\p{N}]+/gu;

/** Throws an overflow if the server's own count of tokens shows that it did not read the whole prompt. */
export function refuseIfCut({ system, user }: Prompt, { inputTokens }: Reply, host: string): void {
  const text = system + user;
  const fewest = 0.9 * Math.min(text.match(PIECE)?.length ?? 0, text.length / 4);
  // A slight cut shows only in the count, which then stops at the window, or a few tokens from it.
  const window = 2 ** Math.round(Math.log2(inputTokens));
  const stopsAtWindow = window >= 512 && Math.abs(inputTokens - window) <= 4 && Buffer.byteLength(text) / 2.5 > window;

  if (stopsAtWindow || (inputTokens >= SMALLEST_WINDOW && inputTokens < fewest)) {
    const message = t`${host} read only ${inputTokens} tokens of a longer request. Give the server a larger window, and set KANZAKI_CONTEXT_TOKENS to it.`;
    throw new ModelError("overflow", message, undefined, inputTokens);
  }
}
