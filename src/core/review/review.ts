import type { Source } from "../git/change";
import type { AskerOptions } from "../models/asker";
import { noModel, type Model } from "../models/model";
import { anchor } from "./anchor";
import { widen, type Answer } from "./answer";
import type { Finding } from "./finding";
import { judge } from "./judge";
import { narrow } from "./narrow";
import { openCache, type CacheOptions } from "./open-cache";
import { matchPatterns } from "./patterns";
import { plan } from "./plan";
import { pose, requestLimit } from "./pose";
import type { Question } from "./question";
import { rememberFindings } from "./recent-findings";
import { refuseEarly } from "./refuse-early";
import type { ReviewResult } from "./result";
import { committedScars } from "./scars";
import type { Selection, SelectOptions } from "./select";
import { Session } from "./session";
import { Tally } from "./tally";
import { findUnstaged, selectEvenIfRulesAreDeleted } from "./unstaged";

export interface ReviewOptions extends SelectOptions, CacheOptions, Omit<AskerOptions, "requestLimit"> {
  source: Source;
  model: Model | undefined;
  /** To be shown with the result's own. */
  notices?: string[];
  maxBytes?: number;
  /** Gives every finding of the model a second look. */
  verify?: boolean;
  /** Called once for each of the result's findings, as soon as it is known. */
  onFindings?: (findings: Finding[]) => void;
}

/** Rejects when cancelled, and with a `KanzakiError` when it refuses. A failing model is part of the result. */
export async function review(options: ReviewOptions): Promise<ReviewResult> {
  await refuseEarly(options);
  const selecting = selectEvenIfRulesAreDeleted(options);
  const result = await reviewSelection(selecting, options);
  if (options.project.repository && !options.dryRun) {
    rememberFindings(options.project.repository, result.findings, options.source);
  }
  return { ...result, unstaged: await findUnstaged(await selecting, result.dismissed, options) };
}

/** The steps after the first. A selection can also be made up, as it is from a rule's examples. */
export async function reviewSelection(
  selecting: Selection | Promise<Selection>,
  options: ReviewOptions,
): Promise<ReviewResult> {
  const started = performance.now();
  const { project, source, notices, verify } = options;
  const model = options.model ?? noModel();

  const [selection, cache] = await Promise.all([selecting, openCache(project, options)]);
  const session = new Session(model, cache, { ...options, requestLimit: requestLimit(selection) });
  const tally = new Tally(selection, options.onFindings);

  /** A question comes back here when it has been narrowed, when a reply leaves it out, and when it needs whole files. */
  async function settle(questions: Question[]): Promise<void> {
    const { cached, batches, wide, unfit } = plan(questions, session);
    tally.add({ unchecked: unfit, sent: batches.flat() });
    await Promise.all([
      wide.length > 0 && narrow(wide, selection, session).then(settle),
      accept(cached, []),
      ...batches.map(async (batch) => {
        const { answers, again, ...gaps } = await judge(batch, session);
        tally.add(gaps);
        await accept(answers, again);
      }),
    ]);
  }

  async function accept(answers: Answer[], again: Question[]): Promise<void> {
    const next = [...again, ...widen(answers)];
    const anchored = anchor(answers, selection.files, session, verify);
    await Promise.all([anchored.then((piece) => tally.add(piece)), next.length > 0 && settle(next)]);
  }

  try {
    const questions = await pose(selection, session, options.maxBytes);
    tally.add({ notices, findings: matchPatterns(selection) });
    tally.add({
      findings:
        source.kind === "staged" || source.kind === "range" ? await committedScars(project, selection.files) : [],
    });
    await settle(questions);
    options.signal?.throwIfAborted();

    const result = tally.result(questions);
    const usage = {
      ...session.asker.usage,
      cacheHits: session.cacheHits,
      seconds: (performance.now() - started) / 1000,
    };
    const isMerge = source.kind === "staged" && (project.repository?.parents.length ?? 1) > 1;
    return { ...result, root: project.root, source, isMerge, model: options.model?.name, usage };
  } finally {
    session.close();
  }
}
