import { t } from "@vscode/l10n";
import type { Model, Prompt } from "../../models/model";
import { KanzakiError } from "../../system/error";
import type { ReviewOptions } from "../options";
import type { ReviewResult } from "../result";
import { review } from "../review";

export type DelegationStep = { work: Prompt } | { result: ReviewResult };

/** This window keeps a request under 20,000 tokens, which leaves the agent room for its own work. */
const CONTEXT_TOKENS = 28_000;
const TIMEOUT_SECONDS = 3600;

/**
 * A review whose model is the caller: each request is handed out as work, and the review waits for the reply.
 * It has a cache of its own, so an agent's verdicts on its own work are never used as a configured model's.
 */
export class Delegation {
  private readonly cancellation = new AbortController();
  private readonly outcome: Promise<DelegationStep>;
  private pending: { work: Prompt; reply: (text: string) => void } | undefined;
  private onWork: (step: DelegationStep) => void = () => undefined;

  constructor(options: Omit<ReviewOptions, "model" | "signal">) {
    const model: Model = {
      id: "delegated",
      name: t`the calling agent`,
      slots: 1,
      contextTokens: CONTEXT_TOKENS,
      timeoutSeconds: TIMEOUT_SECONDS,
      ask: (work) =>
        new Promise((resolve) => {
          this.pending = { work, reply: (text) => resolve({ text, inputTokens: 0, outputTokens: 0 }) };
          this.onWork({ work });
        }),
    };
    this.outcome = review({ ...options, model, signal: this.cancellation.signal }).then((result) => ({ result }));
  }

  /** The work that waits for a reply, or the result when none is left. */
  next(): Promise<DelegationStep> {
    const work = new Promise<DelegationStep>((resolve) =>
      this.pending ? resolve({ work: this.pending.work }) : (this.onWork = resolve),
    );
    return Promise.race([this.outcome, work]);
  }

  submit(reply: string): Promise<DelegationStep> {
    const { pending } = this;
    if (!pending) {
      throw new KanzakiError("bad-input", t`No work is waiting for a reply. Start the review again.`);
    }
    this.pending = undefined;
    pending.reply(reply);
    return this.next();
  }

  cancel(): void {
    this.cancellation.abort();
  }
}
