import { t } from "@vscode/l10n";
import type * as z from "zod/mini";
import { Asker } from "../models/asker";
import { ModelError, outputTokensFor, type Model } from "../models/model";
import { readReply, strictSchemaOf } from "../models/reply";
import { estimateTokens, promptOf, type Task } from "../models/task";
import { Cache } from "../storage/cache";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";

/** A few questions, each with the asker's retries. */
const REQUEST_LIMIT = 24;

/** Asks a model one question at a time. Whoever passes a cache decides whether to save it. */
export class Adviser {
  private readonly asker: Asker;

  constructor(
    private readonly model: Model,
    signal?: AbortSignal,
    private readonly cache = new Cache(undefined),
    /** Whether a cached answer will do. If not, the new one takes its place. */
    private readonly mayRecall = true,
  ) {
    this.asker = new Asker(model, { requestLimit: REQUEST_LIMIT, signal });
  }

  /** The tokens that a question has, beside the task's instructions. */
  roomFor({ system, shape }: Task): number {
    const { contextTokens } = this.model;
    const fixed = estimateTokens(system + JSON.stringify(strictSchemaOf(shape)));
    return contextTokens - outputTokensFor(contextTokens) - fixed;
  }

  /** Rejects with a `ModelError` when there is no usable reply. */
  async ask<Shape extends z.ZodMiniType>(task: Task<Shape>, user: string): Promise<z.output<Shape>> {
    const { name, system, shape } = task;
    if (estimateTokens(user) > this.roomFor(task)) {
      throw new KanzakiError(
        "too-large",
        t`There is more to read than fits the window of ${this.model.name}. Use a model with a larger one, or raise KANZAKI_CONTEXT_TOKENS if it has one.`,
      );
    }
    const key = { page: digest(this.model.id, system, user), entry: name };
    const reply =
      (this.mayRecall ? this.cache.get(key, shape) : undefined) ??
      (await this.asker.ask(
        () => promptOf(task, user),
        (text) => readReply(text, shape),
      ));
    if (reply instanceof ModelError) {
      throw reply;
    }
    this.cache.set(key, reply);
    return reply;
  }
}
