import { t } from "@vscode/l10n";
import { MAX_TIMER_MS, ModelError, type CallOptions, type Model, type Prompt, type Reply } from "./model";

/** The timeout is for silence. A reply that keeps streaming may take this many times as long. */
const DEADLINE_IN_TIMEOUTS = 5;

/** Makes one request, and resolves to its reply or its failure. It rejects only when cancelled. */
export async function askWithDeadline(
  model: Model,
  prompt: Prompt,
  { signal, onUnused }: Partial<CallOptions>,
): Promise<Reply | ModelError> {
  signal?.throwIfAborted();
  const seconds = model.timeoutSeconds;
  const request = new AbortController();
  const abort = () => request.abort();
  const silence = setTimeout(abort, Math.min(seconds * 1000, MAX_TIMER_MS));
  const deadline = setTimeout(abort, Math.min(seconds * 1000 * DEADLINE_IN_TIMEOUTS, MAX_TIMER_MS));
  signal?.addEventListener("abort", abort);
  try {
    const reply = model.ask(prompt, { signal: request.signal, onActivity: () => void silence.refresh(), onUnused });
    return await Promise.race([reply, rejectionOnAbort(request.signal)]);
  } catch (error) {
    signal?.throwIfAborted();
    if (request.signal.aborted) {
      const message = t`${model.name} did not answer in time (${seconds} s). Try again, or raise KANZAKI_TIMEOUT.`;
      return new ModelError("timeout", message);
    }
    if (error instanceof ModelError) {
      return error;
    }
    throw error;
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    signal?.removeEventListener("abort", abort);
  }
}

/** Ends the wait even if an adapter ignores its signal. */
function rejectionOnAbort(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Error("aborted"))));
}
