import { noModel } from "../models/model";
import { runChecks } from "./checks/checks";
import { Context } from "./context/context";
import { rememberFindings } from "./dismissals/recent-findings";
import { Collector } from "./findings/collect";
import type { ReviewOptions } from "./options";
import { refuseEarly, requestLimit } from "./requests/limits";
import { openCache } from "./requests/open-cache";
import { Session } from "./requests/session";
import type { ReviewResult } from "./result";
import { modelForReview } from "./run/model-for-review";
import type { Selection } from "./select/select";
import { recordReview } from "./statistics/record-review";
import { findUnstaged, selectEvenIfRulesAreDeleted } from "./unstaged/find-unstaged";

/** Rejects when cancelled, and with a `KanzakiError` when it refuses. A failing model is part of the result. */
export async function review(options: ReviewOptions): Promise<ReviewResult> {
  const started = performance.now();
  const selection = await selectEvenIfRulesAreDeleted({
    ...options,
    beforeReading: (change, scope) => refuseEarly(change, scope, options),
  });
  const result = await reviewSelection(selection, options, started);
  if (options.project.repository && !options.dryRun && !options.isReplay) {
    rememberFindings(options.project.repository, result.findings, options.source);
    await recordReview(options.project.repository, result, selection.origin?.base);
  }
  const given = { intent: options.intent, changedFilesOnly: options.changedFilesOnly };
  return { ...result, given, unstaged: await findUnstaged(selection, result.dismissed, options) };
}

/** The steps after the first. A selection can also be made up, as it is from a rule's examples. */
export async function reviewSelection(
  selection: Selection,
  options: ReviewOptions,
  started = performance.now(),
): Promise<ReviewResult> {
  const cache = await openCache(options.project, options);
  const context = new Context(options.project, selection, cache, options.changedFilesOnly);
  const model = await modelForReview(options.model ?? noModel(), cache, { selection, options, context });
  const session = new Session(model, cache, { ...options, requestLimit: requestLimit(selection) });
  const collector = new Collector(selection, { ...options, model: options.model && model });
  try {
    await runChecks({ selection, options, session, context, report: (progress) => collector.add(progress) });
    options.signal?.throwIfAborted();
    collector.add({ notices: session.notices, costShares: session.costShares });
    return collector.result({ ...session.usage, seconds: (performance.now() - started) / 1000 });
  } finally {
    session.close();
  }
}
