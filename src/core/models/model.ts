import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";

/** A timer that is set for longer than this fires at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** How hard a model thinks. Every provider takes these levels. */
export const EFFORTS = ["low", "medium", "high"] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Prompt {
  system: string;
  user: string;
  /** The JSON Schema of the reply. */
  schema: { name: string; json: Record<string, unknown> };
  effort?: Effort;
  /** The start of `user` that other requests have too. The provider is asked to cache up to its end. */
  sharedStart?: string;
}

export interface TokenCounts {
  /** All of the input. What was neither read from the provider's cache nor written to it has the plain price. */
  inputTokens: number;
  /** The part of the input that was read from the provider's cache. */
  cacheReadTokens?: number;
  /** The part of the input that was written to the provider's cache. */
  cacheWriteTokens?: number;
  /** Thinking included. */
  outputTokens: number;
}

export interface PricedCounts extends TokenCounts {
  /** What it cost, if the model's price is known. `metered` sets it. */
  usd?: number;
}

export interface Reply extends PricedCounts {
  text: string;
  /** Why the text is no answer, when the model did not end it normally: "length", "refusal" and the like. */
  stoppedBy?: string;
}

export interface CallOptions {
  signal: AbortSignal;
  /** Called whenever data arrives. A request that stays silent too long is aborted. */
  onActivity: () => void;
  /** Called for a reply that is billed and not returned, such as one that broke off. */
  onUnused?: (counts: PricedCounts) => void;
  /** A cost limit. Only the Claude CLI knows its prices, so other adapters ignore this. */
  allowance?: Allowance;
}

export interface Allowance {
  usd: number;
  onCost: (usd: number) => void;
}

/** Where to look for a model in the price list. */
export interface PriceKey {
  provider: string;
  model: string;
}

export interface Model {
  /** Names the endpoint, the model and any effort that the user chose. Verdicts are cached under it. */
  id: string;
  /** For people. */
  name: string;
  /** How many requests it takes at once. With one, the work goes in as few requests as fit. */
  slots: number;
  contextTokens: number;
  /** How long a request may stay silent. */
  timeoutSeconds: number;
  /** Absent unless its service bills by the token at a public price. */
  priceKey?: PriceKey;
  /** Makes one request, with no retry. It fails with a `ModelError`. */
  ask(prompt: Prompt, call: CallOptions): Promise<Reply>;
  /** When set, nothing is asked: cached verdicts are used, and other rules are not checked for this reason. */
  unavailable?: string;
  /** Asks a local server what it runs now, and resolves to the fields that this decides. Until then they are as last seen. */
  refresh?: (signal?: AbortSignal) => Promise<Partial<Omit<Model, "ask" | "refresh">>>;
}

/** To be called before a prompt is sized to the model's window. */
export async function refreshed(model: Model, signal?: AbortSignal): Promise<Model> {
  return { ...model, ...(await model.refresh?.(signal)), refresh: undefined };
}

/**
 * - `denied`: every request would fail the same way, as with a wrong key.
 * - `daily-limit`: it was not sent, and no later request would be.
 * - `transient`: worth repeating after a wait.
 * - `limited`: a rate limit. Every request must wait.
 * - `overflow`: the request was larger than the model's window.
 * - `timeout`: no answer in time. It is not repeated, because the user has waited long enough.
 * - `failed`: this request failed, and another might not.
 */
export type FailureKind = "denied" | "daily-limit" | "transient" | "limited" | "overflow" | "timeout" | "failed";

export class ModelError extends KanzakiError {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterSeconds?: number,
    /** For an overflow: the most that the server was seen to read. */
    readonly windowTokens?: number,
  ) {
    super("model-failed", message);
  }
}

export function noModel(
  reason = t`No model is set up. Run kanzaki login, or set KANZAKI_API_KEY or KANZAKI_BASE_URL.`,
): Model {
  return {
    id: "none",
    name: "",
    slots: 1,
    contextTokens: Infinity,
    timeoutSeconds: 0,
    ask: () => Promise.reject(new ModelError("denied", reason)),
    unavailable: reason,
  };
}

/** Room for the reply, thinking included. */
export function outputTokensFor(contextTokens: number): number {
  return Math.min(Math.floor(contextTokens / 4), 32_000);
}

/** The user's message, with its shared start as a part of its own. */
export function splitAtSharedStart({ user, sharedStart = "" }: Prompt): { text: string; isShared: boolean }[] {
  // A whole message is never sent again, because its answer is kept.
  const length = user.startsWith(sharedStart) && user !== sharedStart ? sharedStart.length : 0;
  const parts = [
    { text: user.slice(0, length), isShared: true },
    { text: user.slice(length), isShared: false },
  ];
  return parts.filter(({ text }) => text !== "");
}

/** A reply's `stoppedBy`, for a model that refused in these words. */
export function refusedWith(words: string): string {
  return words ? `refusal: ${words}` : "refusal";
}

/** For a model that gets no schema to enforce. */
export function describeSchema({ schema }: Prompt): string {
  return `Reply with one JSON object and nothing else. Its JSON Schema: ${JSON.stringify(schema.json)}`;
}
