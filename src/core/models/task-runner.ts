import { t } from "@vscode/l10n";
import type * as z from "zod/mini";
import { Asker, type AskerOptions, type Usage } from "./asker";
import { ModelError, outputTokensFor, type Model } from "./model";
import { readReply } from "./reply";
import { strictSchemaOf } from "./schema";
import { estimateTokens, promptOf, type Task } from "./task";
import { Cache } from "../storage/cache";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";

/** Enough for a few tasks and their retries. */
const REQUEST_LIMIT = 24;

/** Runs tasks on a model, one request each. The caller saves the cache, if it wants to. */
export class TaskRunner {
  private readonly asker: Asker;

  constructor(
    private readonly model: Model,
    { signal, onProgress, requestLimit = REQUEST_LIMIT }: Partial<AskerOptions>,
    private readonly cache = new Cache(undefined),
    /** If false, the model is always asked, and its answer replaces the cached one. */
    private readonly readsCache = true,
  ) {
    this.asker = new Asker(model, { requestLimit, signal, onProgress });
  }

  get usage(): Usage {
    return this.asker.usage;
  }

  /** How many tokens the user message may have. */
  tokensAvailable({ system, shape }: Task): number {
    const { contextTokens } = this.model;
    const fixed = estimateTokens(system + JSON.stringify(strictSchemaOf(shape)));
    return contextTokens - outputTokensFor(contextTokens) - fixed;
  }

  /** Rejects with a `ModelError` when there is no usable reply. */
  async ask<Shape extends z.ZodMiniType>(task: Task<Shape>, user: string): Promise<z.output<Shape>> {
    const { name, system, shape } = task;
    if (estimateTokens(user) > this.tokensAvailable(task)) {
      throw new KanzakiError(
        "too-large",
        t`There is more to read than fits the window of ${this.model.name}. Use a model with a larger one, or raise KANZAKI_CONTEXT_TOKENS if it has one.`,
      );
    }
    const key = { page: digest(this.model.id, system, user, task.effort), entry: name };
    const reply =
      (this.readsCache ? this.cache.get(key, shape) : undefined) ??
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
