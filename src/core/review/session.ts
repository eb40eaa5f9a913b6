import type * as z from "zod/mini";
import { Asker, type AskerOptions } from "../models/asker";
import { ModelError, outputTokensFor, type Model } from "../models/model";
import { readReply, strictSchemaOf } from "../models/reply";
import type { Rule } from "../rules/rule";
import { digest } from "../system/digest";
import { memoize } from "../system/memoize";
import type { Cache, CacheKey } from "./cache";
import { estimateTokens } from "./listing";
import { describeRule, promptFor, type Batch } from "./prompt";
import type { Question } from "./question";
import type { Task } from "./tasks";

/** Raise it when prompt.ts lays a request out differently. A change to a task's own text is noticed without it. */
const PROMPT_LAYOUT = 2;
/** The longest task's instructions and schema. */
const INSTRUCTION_TOKENS = 700;

const taskDigest = memoize((task: Task) => digest(PROMPT_LAYOUT, task.system, strictSchemaOf(task.shape)));
const ruleDigest = memoize((rule: Rule) => digest(describeRule(rule), rule.group, rule.globs));

/** One review's dealings with its model and the cache. */
export class Session {
  readonly asker: Asker;
  cacheHits = 0;
  private contextTokens: number;

  constructor(
    readonly model: Model,
    readonly cache: Cache,
    options: AskerOptions,
  ) {
    this.asker = new Asker(model, options);
    this.contextTokens = model.contextTokens;
  }

  get slots(): number {
    return this.model.slots;
  }

  /** The tokens that one request has for rules and files. It shrinks when the model refuses a request as too large. */
  get room(): number {
    return this.contextTokens - outputTokensFor(this.contextTokens) - INSTRUCTION_TOKENS;
  }

  /** Holds all that the answer depends on, and nothing about the rest of the request. */
  keyOf(task: Task, question: Question, ...extra: unknown[]): CacheKey {
    const { rule, reach, listings, references, context, unlisted } = question;
    const read = [...references.map((it) => it.digest), ...context, reach === "change" ? unlisted : ""];
    return {
      page: digest(
        this.model.id,
        listings.map((it) => it.digest),
      ),
      entry: digest(taskDigest(task), ruleDigest(rule), reach, read, extra),
    };
  }

  recall<Shape extends z.ZodMiniType>(key: CacheKey, shape: Shape): z.output<Shape> | undefined {
    const value = this.cache.get(key, shape);
    this.cacheHits += value === undefined ? 0 : 1;
    return value;
  }

  /** `isUseful` tells an answer from a reply that only has the shape of one. */
  async ask<Shape extends z.ZodMiniType>(
    task: Task<Shape>,
    batch: Batch,
    {
      extra,
      isUseful = () => true,
    }: { extra?: Record<string, string>; isUseful?: (reply: z.output<Shape>) => boolean } = {},
  ): Promise<z.output<Shape> | ModelError> {
    const prompt = () => promptFor(task, batch, extra);
    const reply = await this.asker.ask(prompt, (text) => {
      const read = readReply(text, task.shape);
      return read !== undefined && isUseful(read) ? read : undefined;
    });
    if (reply instanceof ModelError && reply.kind === "overflow") {
      const refused = estimateTokens(prompt().user) + INSTRUCTION_TOKENS;
      this.contextTokens = Math.min(this.contextTokens, Math.floor(refused * 0.75), reply.windowTokens ?? Infinity);
    }
    return reply;
  }

  close(): void {
    this.asker.close();
    this.cache.prune();
  }
}
