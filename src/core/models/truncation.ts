// Some servers, Ollama among them, cut a prompt down to their window and answer as if they had read all of it.
import { t } from "@vscode/l10n";
import { ModelError, type CallOptions, type Prompt, type Reply } from "./model";

/** No window is smaller. A lower count is a placeholder, or leaves out what the server had cached. */
const SMALLEST_WINDOW = 1000;
/** Tokenizers split text at least this finely: into words, numbers and runs of signs. */
const PIECE = /[^\s\p{L}\p{N}]?\p{L}{1,12}|\p{N}+|[^\s\p{L}\p{N}]+/gu;
/** Windows are set to multiples of these. A cut prompt's count is within a few tokens of the window. */
const WINDOW_STEPS = [512, 1000];
const FEW_TOKENS = 4;
const PADDING = `\n${"0.".repeat(20)}`;

type Ask = (prompt: Prompt) => Promise<Reply>;

/** Tells from one server's own counts of tokens whether it read the whole of each prompt. */
export class TruncationGuard {
  /** The window is at least this large. */
  private mostRead = 0;

  /** Throws an overflow if the prompt was cut. */
  async ask(ask: Ask, prompt: Prompt, host: string, onUnused?: CallOptions["onUnused"]): Promise<Reply> {
    const reply = await ask(prompt);
    const { inputTokens } = reply;
    this.mostRead = Math.max(this.mostRead, inputTokens);
    const isNear = (count: number) => count > 0 && Math.abs(inputTokens - count) <= FEW_TOKENS;

    // A slight cut shows only in a round count. That can be chance, so see whether a longer prompt counts for more.
    const isRound = WINDOW_STEPS.some((step) => isNear(Math.round(inputTokens / step) * step));
    const mayBeWindow = isRound && this.mostRead - inputTokens <= 2 * FEW_TOKENS;
    let isCut = inputTokens >= SMALLEST_WINDOW && isTooFew(inputTokens, prompt.system + prompt.user);
    if (!isCut && mayBeWindow) {
      const padded = await ask({ ...prompt, user: prompt.user + PADDING });
      onUnused?.(padded);
      isCut = isNear(padded.inputTokens);
    }
    if (isCut) {
      onUnused?.(reply);
      const message = t`${host} read only ${inputTokens} tokens of a longer request. Give the server a larger window, and set KANZAKI_CONTEXT_TOKENS to it.`;
      throw new ModelError("overflow", message, undefined, inputTokens);
    }
    return reply;
  }
}

/** The length is tested first, because counting the pieces of a long prompt is slow. */
function isTooFew(tokens: number, text: string): boolean {
  return tokens < 0.9 * (text.length / 4) && tokens < 0.9 * (text.match(PIECE)?.length ?? 0);
}
