import { t } from "@vscode/l10n";
import type * as z from "zod/mini";
import { Asker, type AskerOptions, type Usage } from "../../models/asker";
import { ModelError, outputTokensFor, type Model, type Prompt } from "../../models/model";
import { readReply } from "../../models/reply";
import { strictSchemaOf } from "../../models/schema";
import { estimateTokens, type Task } from "../../models/task";
import type { Rule } from "../../rules";
import type { Cache, CacheKey } from "../../storage/cache";
import { digest } from "../../system/digest";
import { memoize } from "../../system/memoize";
import { excerptDigest } from "../context/excerpt";
import type { Listing } from "./listing";
import { pack } from "./pack";
import { describeRule, promptFor } from "./prompt";
import type { Question } from "./question";

/** Raise it when prompt.ts lays a request out differently. A change to a task's own text is noticed without it. */
const PROMPT_LAYOUT = 4;
/** The longest task's instructions and schema. */
const INSTRUCTION_TOKENS = 1300;

const taskDigest = memoize((task: Task) => digest(PROMPT_LAYOUT, task.system, strictSchemaOf(task.shape), task.effort));
const excerptsDigest = memoize(({ excerpts }: Listing) => digest(excerpts.map(excerptDigest)));
const ruleDigest = memoize((rule: Rule) => digest(describeRule(rule), rule.group, rule.globs));

/** How one task's questions are asked, and what becomes of the answers. */
interface Exchange<Item, Reply, Answer> {
  answerShape: z.ZodMiniType<Answer>;
  /** What else a question's answer depends on. */
  keyOf?: (question: Item) => unknown;
  /** Whether a cached answer will do. By default, any does. */
  isCurrent?: (answer: Answer) => boolean;
  /** By default, as `pack` shares them out. */
  toBatches?: (open: Item[]) => Item[][];
  /** Further sections of the prompt, by title. */
  sections?: (batch: Item[]) => Record<string, string>;
  /** Tells an answer from a reply that only has the shape of one. */
  isUseful?: (reply: Reply, batch: Item[]) => boolean;
  onCached: (answers: Map<Item, Answer>) => unknown;
  /** `remember` caches answers, and returns them. */
  onReply: (
    reply: Reply | ModelError,
    batch: Item[],
    remember: (answers: Map<Item, Answer>) => Map<Item, Answer>,
  ) => unknown;
}

/** One review's model and cache. */
export class Session {
  private readonly asker: Asker;
  /** How much text was sent for each rule. A request's questions share its text equally. */
  private readonly sentFor = new Map<Rule, number>();
  private cacheHits = 0;
  private contextTokens: number;

  constructor(
    private readonly model: Model,
    private readonly cache: Cache,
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

  /** Why no more requests are made, once that is so. */
  get stoppedBy(): string | undefined {
    return this.asker.stoppedBy;
  }

  get usage(): Usage & { cacheHits: number } {
    return { ...this.asker.usage, cacheHits: this.cacheHits };
  }

  /** Each rule's part of `usage`. Together they make 1. */
  get costShares(): { rule: Rule; share: number }[] {
    const total = [...this.sentFor.values()].reduce((sum, size) => sum + size, 0);
    return [...this.sentFor].map(([rule, size]) => ({ rule, share: size / total }));
  }

  get notices(): string[] {
    const { saveFailure } = this.cache;
    return saveFailure ? [t`Verdicts were not cached, so the next review asks again. ${saveFailure}`] : [];
  }

  /** Answers what it can from the cache, packs the rest into requests, and makes them all at once. */
  async askEach<Item extends Question, Shape extends z.ZodMiniType, Answer>(
    task: Task<Shape>,
    questions: Item[],
    exchange: Exchange<Item, z.output<Shape>, Answer>,
  ): Promise<void> {
    const keyOf = (question: Item) => this.keyOf(task, question, exchange.keyOf ? [exchange.keyOf(question)] : []);
    const cached = new Map<Item, Answer>();
    for (const question of questions) {
      const answer = this.cache.get(keyOf(question), exchange.answerShape);
      if (answer !== undefined && (exchange.isCurrent?.(answer) ?? true)) {
        cached.set(question, answer);
        this.cacheHits += Number(question.listings.length > 0);
      }
    }

    const remember = (answers: Map<Item, Answer>) => {
      answers.forEach((answer, question) => this.cache.set(keyOf(question), answer));
      this.cache.save();
      return answers;
    };
    const open = questions.filter((question) => !cached.has(question));
    const batches = exchange.toBatches?.(open) ?? pack(open, this);
    await Promise.all([
      exchange.onCached(cached),
      ...batches.map(async (batch) => exchange.onReply(await this.ask(task, batch, exchange), batch, remember)),
    ]);
  }

  close(): void {
    this.asker.close();
    this.cache.prune();
  }

  /** Holds all that the answer depends on, and nothing about the rest of the request. */
  private keyOf(task: Task, question: Question, extra: unknown[]): CacheKey {
    const { rule, reach, listings, references, background, unlisted, lookedUp = [], intent, identity } = question;
    const shown = identity ?? [listings.map(excerptsDigest), lookedUp.map(excerptDigest), intent];
    const read = [references.map((it) => it.digest), background, shown, reach === "change" ? unlisted : ""];
    return {
      page: digest(
        this.model.id,
        listings.map((it) => (identity ? it.file.path : it.digest)),
      ),
      entry: digest(taskDigest(task), ruleDigest(rule), reach, read, extra),
    };
  }

  private async ask<Item extends Question, Shape extends z.ZodMiniType>(
    task: Task<Shape>,
    batch: Item[],
    { sections, isUseful = () => true }: Pick<Exchange<Item, z.output<Shape>, unknown>, "sections" | "isUseful">,
  ): Promise<z.output<Shape> | ModelError> {
    const prompt = () => promptFor(task, batch, sections?.(batch));
    const reply = await this.asker.ask(
      () => this.charge(batch, prompt()),
      (text) => {
        const read = readReply(text, task.shape);
        return read !== undefined && isUseful(read, batch) ? read : undefined;
      },
    );
    if (reply instanceof ModelError && reply.kind === "overflow") {
      const refused = estimateTokens(prompt().user) + INSTRUCTION_TOKENS;
      this.contextTokens = Math.min(this.contextTokens, Math.floor(refused * 0.75), reply.windowTokens ?? Infinity);
    }
    return reply;
  }

  private charge(batch: Question[], prompt: Prompt): Prompt {
    const each = (prompt.system.length + prompt.user.length) / batch.length;
    batch.forEach(({ rule }) => this.sentFor.set(rule, (this.sentFor.get(rule) ?? 0) + each));
    return prompt;
  }
}
