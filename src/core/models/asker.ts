import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { t } from "@vscode/l10n";
import pLimit, { type LimitFunction } from "p-limit";
import { maskSecrets } from "../text/mask-secrets";
import { askWithDeadline } from "./deadline";
import { describeSchema, ModelError, type Model, type PricedCounts, type Prompt, type Reply } from "./model";
import { RateLimitPause } from "./rate-limit";

export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /** In US dollars, if the model's price is known. */
  usd?: number;
  /** Set when the daily limit stopped a request. */
  isOverLimit?: boolean;
}

export function addUsage<Total extends Usage>(total: Total, more: Usage): Total {
  return {
    ...total,
    requests: total.requests + more.requests,
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    usd: more.usd === undefined ? total.usd : (total.usd ?? 0) + more.usd,
  };
}

export interface RequestProgress {
  done: number;
  total: number;
  /** While a rate limit pauses the requests: the seconds that are left. */
  waitSeconds?: number;
}

export interface AskerOptions {
  requestLimit: number;
  signal?: AbortSignal;
  onProgress?: (progress: RequestProgress) => void;
}

const TRANSIENT_RETRIES = 3;
const FAILURES_IN_A_ROW = 3;
const RETRY_REMINDER = "\n\nYour last reply could not be used.";

/** Sends one job's requests to a model, with retries and a concurrency limit. It stops if the model keeps failing. */
export class Asker {
  readonly usage: Usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  private readonly inSlot: LimitFunction;
  private readonly signal: AbortSignal;
  private readonly closing = new AbortController();
  private readonly progress: RequestProgress = { done: 0, total: 0 };
  private readonly pause = new RateLimitPause((seconds) => this.reportWait(seconds));
  private hasAnswered = false;
  private failuresInARow = 0;
  private stopped: ModelError | undefined;

  constructor(
    private readonly model: Model,
    private readonly options: AskerOptions,
  ) {
    this.inSlot = pLimit(model.slots);
    this.signal = AbortSignal.any([this.closing.signal, ...(options.signal ? [options.signal] : [])]);
    setMaxListeners(0, this.signal);
  }

  /** Resolves to the reply as parsed by `read`, or to the failure. It rejects only when cancelled. */
  async ask<Answer>(prompt: () => Prompt, read: (text: string) => Answer | undefined): Promise<Answer | ModelError> {
    if (this.model.unavailable !== undefined) {
      return new ModelError("denied", this.model.unavailable);
    }
    this.reportProgress(0, 1);
    const answer = await this.inSlot(
      async () => this.stopped ?? this.recordOutcome(await this.askUntilValid(prompt(), read)),
    );
    this.reportProgress(1, 0);
    return answer;
  }

  /** Why no more requests are made, if they have stopped. */
  get stoppedBy(): string | undefined {
    return this.model.unavailable ?? this.stopped?.message;
  }

  /** Aborts whatever is still under way. */
  close(): void {
    this.closing.abort();
  }

  private async askUntilValid<Answer>(prompt: Prompt, read: (text: string) => Answer | undefined) {
    const user = maskSecrets(prompt.user);
    let stoppedBy: string | undefined;
    // Some servers take a schema and ignore it, so the second try spells it out.
    for (const reminder of ["", `${RETRY_REMINDER} ${describeSchema(prompt)}`]) {
      const reply = await this.askWithRetries({ ...prompt, user: user + reminder });
      if (reply instanceof ModelError) {
        return reply;
      }
      stoppedBy = reply.stoppedBy;
      const answer = stoppedBy === undefined ? read(reply.text) : undefined;
      if (answer !== undefined) {
        return answer;
      }
    }
    const message = stoppedBy
      ? t`The model stopped before it had answered (${stoppedBy}), twice. Try again, or use another model.`
      : t`The model's reply was not the JSON that was asked for, twice. Use a model that supports structured output.`;
    return new ModelError("failed", message);
  }

  private async askWithRetries(prompt: Prompt): Promise<Reply | ModelError> {
    for (let retries = 0; ; retries++) {
      const reply = await this.askWithinRateLimit(prompt);
      if (!(reply instanceof ModelError) || reply.kind !== "transient" || retries === TRANSIENT_RETRIES) {
        return reply;
      }
      const wait = reply.retryAfterSeconds ?? 0.25 * 2 ** retries * (1 + Math.random());
      await sleep(wait * 1000, undefined, { signal: this.signal });
    }
  }

  private async askWithinRateLimit(prompt: Prompt): Promise<Reply | ModelError> {
    for (;;) {
      if (!this.stopped) {
        await this.pause.wait(this.signal);
      }
      const reply = await this.askOnce(prompt);
      if (!(reply instanceof ModelError)) {
        this.pause.noteAnswer();
        return reply;
      }
      // A failing server that names a wait is busy for every request.
      const isBusy = reply.kind === "limited" || (reply.kind === "transient" && Boolean(reply.retryAfterSeconds));
      if (!isBusy) {
        return reply;
      }
      // It was not served, so it must not use up the review's requests.
      this.usage.requests--;
      if (!this.pause.begin(reply.retryAfterSeconds)) {
        return new ModelError("denied", reply.message);
      }
    }
  }

  private async askOnce(prompt: Prompt): Promise<Reply | ModelError> {
    this.signal.throwIfAborted();
    if (this.usage.requests >= this.options.requestLimit) {
      this.stopped ??= new ModelError(
        "denied",
        t`This run reached its limit of ${this.options.requestLimit} requests. Try again to go on.`,
      );
    }
    if (this.stopped) {
      return this.stopped;
    }

    this.usage.requests++;
    const reply = await askWithDeadline(this.model, prompt, { signal: this.signal, onUnused: (it) => this.count(it) });
    if (!(reply instanceof ModelError)) {
      this.count(reply);
    } else if (reply.kind === "daily-limit") {
      this.usage.requests--;
      this.usage.isOverLimit = true;
      this.stopped ??= reply;
    }
    return reply;
  }

  private count({ inputTokens, outputTokens, usd }: PricedCounts): void {
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    if (usd !== undefined) {
      this.usage.usd = (this.usage.usd ?? 0) + usd;
    }
  }

  private recordOutcome<Answer>(answer: Answer | ModelError): Answer | ModelError {
    if (!(answer instanceof ModelError)) {
      this.hasAnswered = true;
      this.failuresInARow = 0;
    } else if (answer.kind !== "overflow") {
      const isDown = answer.kind === "denied" || (answer.kind !== "failed" && !this.hasAnswered);
      if (++this.failuresInARow >= FAILURES_IN_A_ROW || isDown) {
        this.stopped ??= answer;
      }
    }
    return answer;
  }

  private reportWait(seconds: number): void {
    if (seconds !== (this.progress.waitSeconds ?? 0)) {
      this.progress.waitSeconds = seconds;
      this.reportProgress(0, 0);
    }
  }

  private reportProgress(done: number, total: number): void {
    this.progress.done += done;
    this.progress.total += total;
    this.options.onProgress?.({ ...this.progress });
  }
}
