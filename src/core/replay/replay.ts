// Reviews recent commits under today's rules, to show what each rule would have stopped.
import { t } from "@vscode/l10n";
import pLimit from "p-limit";
import { parseRevision } from "../git/change";
import { mergedCommits, type MergedCommit } from "../git/history";
import { requireRepository } from "../git/repository";
import type { RequestProgress, Usage } from "../models/asker";
import { refreshed, type Model } from "../models/model";
import { preview, review, type Estimate, type ReviewOptions } from "../review";
import type { ReviewResult } from "../review/result";
import type { Checklist } from "../rules";
import { KanzakiError } from "../system/error";
import { placeOf, trialsOf, uncheckedTrials, type RuleReplay, type Trial } from "./tally";

const DEFAULT_COMMITS = 50;
export const MOST_COMMITS = 1000;

export interface ReplayOptions extends Omit<ReviewOptions, "source" | "onProgress" | "onFindings"> {
  /** The rules to replay. They need not be committed, or saved. */
  checklist: Checklist;
  last?: number;
  /** The newest commit. */
  from?: string;
  /** Called before the first request. Unless it agrees, only patterns and the cache answer. */
  confirm: (estimate: ReplayEstimate) => Promise<boolean> | boolean;
  onProgress?: (progress: ReplayProgress) => void;
}

export interface ReplayEstimate extends Omit<Estimate, "files"> {
  /** Those that the model must read. */
  commits: number;
}

/** It counts commits. */
export interface ReplayProgress extends RequestProgress {
  step: "reading" | "asking";
}

export interface Replay {
  /** Those that were replayed, newest first. */
  commits: MergedCommit[];
  /** How many more were not, because the replay was cancelled or its cost was not agreed to. */
  leftOut: number;
  rules: RuleReplay[];
  notices: string[];
  usage: Usage & { cacheHits: number; seconds: number };
}

/** Reading a commit is mostly waiting for git. */
const READ_AT_ONCE = 4;
/** With one slot a review asks other questions, and would not share their cached answers. */
const SLOTS_FOR_A_COMMIT = 2;
const FAILURES_IN_A_ROW = 3;

/** When it is cancelled, it resolves to the commits that were finished. */
export async function replay(options: ReplayOptions): Promise<Replay> {
  const { commits, notices } = await listCommits(options);
  const run = new ReplayRun(options);
  try {
    const { open, estimate } = await run.read(commits);
    if (open.length > 0 && (await options.confirm(estimate))) {
      await run.ask(open);
    }
  } catch (error) {
    if (!options.signal?.aborted) {
      throw error;
    }
  }
  return { ...run.outcome(commits), notices: [...notices, ...options.checklist.notices, ...(options.notices ?? [])] };
}

async function listCommits({ project, from = "HEAD", last = DEFAULT_COMMITS }: ReplayOptions) {
  const repository = requireRepository(project);
  const tip = (await parseRevision(repository.git, "--verify", `${from}^{commit}`)).trim();
  if (!/^\w+$/.test(tip)) {
    throw new KanzakiError(
      "bad-input",
      from === "HEAD"
        ? t`This branch has no commits yet, so there is nothing to replay.`
        : t`"${from}" is not a revision in this repository. Check its name, and fetch it.`,
    );
  }
  const { commits, isCutShort } = await mergedCommits(repository, tip, last);
  const shallow = t`This clone is shallow, so its oldest commit cannot be replayed. Fetch more with git fetch --deepen=${last}.`;
  if (commits.length === 0) {
    throw new KanzakiError("bad-input", shallow);
  }
  return { commits, notices: isCutShort ? [shallow] : [] };
}

class ReplayRun {
  private readonly trials = new Map<MergedCommit, Map<string, Trial>>();
  private readonly usage: Replay["usage"] = { requests: 0, inputTokens: 0, outputTokens: 0, cacheHits: 0, seconds: 0 };
  private progress: ReplayProgress = { step: "reading", done: 0, total: 0 };

  constructor(private readonly options: ReplayOptions) {}

  /** Settles each commit that patterns and the cache can answer, and says what the others would cost. */
  async read(commits: MergedCommit[]): Promise<{ open: MergedCommit[]; estimate: ReplayEstimate }> {
    const model = this.options.model && shareOf(this.options.model).model;
    const estimate: ReplayEstimate = { commits: 0, requests: 0, inputTokens: 0, outputTokens: 0 };
    const asked = new Set<string>();

    await this.each("reading", commits, READ_AT_ONCE, async (commit) => {
      if (!model || model.unavailable !== undefined) {
        return review(this.optionsFor(commit, model));
      }
      const plan = await preview(this.optionsFor(commit, model), asked);
      if (plan.planned.usage.requests === 0) {
        return plan.planned;
      }
      estimate.commits++;
      estimate.requests += plan.prompts.length;
      estimate.inputTokens += plan.inputTokens + plan.verifyTokens;
      estimate.outputTokens += plan.outputTokens;
      estimate.usd = sumOf(estimate.usd, plan.usd);
      return undefined;
    });
    return { open: commits.filter((commit) => !this.trials.has(commit)), estimate };
  }

  /** A model that keeps failing is asked no more, and the other commits get its reason. */
  async ask(commits: MergedCommit[]): Promise<void> {
    const { model, commitsAtOnce } = shareOf(await refreshed(this.options.model as Model, this.options.signal));
    let failures = 0;
    let stoppedBy: string | undefined;

    await this.each("asking", commits, commitsAtOnce, async (commit) => {
      const result = await review(this.optionsFor(commit, { ...model, unavailable: model.unavailable ?? stoppedBy }));
      const failure = failureOf(result);
      failures = failure === undefined ? 0 : failures + 1;
      stoppedBy ??= failures >= FAILURES_IN_A_ROW ? failure : undefined;
      return result;
    });
  }

  outcome(listed: MergedCommit[]): Omit<Replay, "notices"> {
    const commits = listed.filter((commit) => this.trials.has(commit));
    const rules = this.options.checklist.rules.map((rule) => ({
      rule,
      trials: commits.flatMap((commit) => this.trials.get(commit)?.get(placeOf(rule)) ?? []),
    }));
    return { commits, leftOut: listed.length - commits.length, rules, usage: this.usage };
  }

  /** The first commit goes alone, so that what all of them would ask about a new rule is asked once. */
  private async each(
    step: ReplayProgress["step"],
    commits: MergedCommit[],
    atOnce: number,
    work: (commit: MergedCommit) => Promise<ReviewResult | undefined>,
  ): Promise<void> {
    const started = performance.now();
    const settle = async (commit: MergedCommit) => {
      this.options.signal?.throwIfAborted();
      await work(commit).then(
        (result) => result && this.add(commit, result),
        (error: unknown) => this.addRefused(commit, error),
      );
      this.report({ done: this.progress.done + 1 });
    };
    this.report({ step, done: 0, total: commits.length });
    try {
      await pLimit(1).map(commits.slice(0, 1), settle);
      await pLimit(atOnce).map(commits.slice(1), settle);
    } finally {
      this.usage.seconds += (performance.now() - started) / 1000;
    }
  }

  private add(commit: MergedCommit, result: ReviewResult, reason?: string): void {
    this.trials.set(commit, trialsOf(commit, result, reason));
    for (const field of ["requests", "inputTokens", "outputTokens", "cacheHits"] as const) {
      this.usage[field] += result.usage[field];
    }
    this.usage.usd = sumOf(this.usage.usd, result.usage.usd);
  }

  /** One commit that is too large, or that git cannot read, must not end the replay. */
  private async addRefused(commit: MergedCommit, error: unknown): Promise<void> {
    this.options.signal?.throwIfAborted();
    if (!(error instanceof KanzakiError)) {
      throw error;
    }
    if (error.code === "too-large") {
      const patternsOnly = await review({ ...this.optionsFor(commit, undefined), maxBytes: undefined });
      this.add(commit, patternsOnly, t`The commit is too large for the model. List bulky files in .kanzaki/ignore.`);
    } else {
      this.trials.set(commit, uncheckedTrials(commit, this.options.checklist.rules, error.message));
    }
  }

  private optionsFor({ base, id }: MergedCommit, model: Model | undefined): ReviewOptions {
    return {
      ...this.options,
      model,
      source: { kind: "range", range: `${base}..${id}` },
      isReplay: true,
      onProgress: ({ waitSeconds }) => waitSeconds !== undefined && this.report({ waitSeconds }),
    };
  }

  private report(changes: Partial<ReplayProgress>): void {
    this.progress = { ...this.progress, ...changes };
    this.options.onProgress?.(this.progress);
  }
}

/** Several commits are reviewed at once, and together they keep to the model's slots. */
function shareOf(model: Model): { model: Model; commitsAtOnce: number } {
  const slots = Math.min(model.slots, SLOTS_FOR_A_COMMIT);
  return { model: { ...model, slots }, commitsAtOnce: Math.floor(model.slots / slots) };
}

/** Why none of a review's requests brought a reply, if that is so. */
function failureOf({ rules, usage }: ReviewResult): string | undefined {
  const isUnanswered = usage.requests > 0 && usage.outputTokens === 0;
  return isUnanswered ? rules.flatMap(({ unchecked }) => unchecked).at(-1)?.reason : undefined;
}

function sumOf(one: number | undefined, other: number | undefined): number | undefined {
  return other === undefined ? one : (one ?? 0) + other;
}
