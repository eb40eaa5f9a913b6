import { t } from "@vscode/l10n";
import type { Source } from "../git/change";
import type { Project } from "../git/repository";
import type { AskerOptions } from "../models/asker";
import { noModel, type Model } from "../models/model";
import type { CustomRules } from "../rules/checklist";
import { anchor } from "./anchor";
import { Cache } from "./cache";
import { dismissalTest, readDismissals } from "./dismissals";
import type { Finding } from "./finding";
import { judge, widen, type Answer } from "./judge";
import { narrow } from "./narrow";
import { matchPattern } from "./patterns";
import { plan } from "./plan";
import { questionsFor, refuseIfTooLarge, rulesToAsk, type Question } from "./question";
import { findReaches } from "./reach";
import { rememberFindings } from "./recent-findings";
import type { ReviewResult } from "./result";
import { select, type Selection } from "./select";
import { Session } from "./session";
import { statePath } from "../git/state";
import { Tally } from "./tally";

export const DEFAULT_MAX_BYTES = 2_000_000;

export interface ReviewOptions extends Omit<AskerOptions, "requestLimit"> {
  project: Project;
  source: Source;
  model: Model | undefined;
  customRules?: CustomRules;
  /** To be shown with the result's own. */
  notices?: string[];
  maxBytes?: number;
  /** False neither reads nor writes the cache. */
  cache?: boolean;
  /** Gives every finding of the model a second look. */
  verify?: boolean;
  /** Called once for each of the result's findings, as soon as it is known. */
  onFindings?: (findings: Finding[]) => void;
}

/** Rejects with a `KanzakiError` when it refuses, and when cancelled. A failing model is part of the result. */
export async function review(options: ReviewOptions): Promise<ReviewResult> {
  const started = performance.now();
  const { project, source, verify } = options;

  const selection = await select(project, source, options.customRules);
  const session = openSession(selection, options);
  const tally = openTally(selection, options);

  /** Questions come back here when a reply leaves them out or wants whole files, and when they must be cut down. */
  async function settle(questions: Question[]): Promise<void> {
    const { cached, batches, wide, unfit } = plan(questions, session);
    tally.add({ unchecked: unfit });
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
    await Promise.all([
      anchor(answers, selection.files, session, verify).then((anchored) => tally.add(anchored)),
      next.length > 0 && settle(next),
    ]);
  }

  try {
    const questions = await pose(selection, session, options);
    tally.add({
      findings: selection.checklist.rules.flatMap((rule) =>
        selection.files.flatMap((file) => matchPattern(rule, file)),
      ),
    });
    await settle(questions);
    options.signal?.throwIfAborted();

    const result = tally.result(questions);
    if (project.repository) {
      rememberFindings(project.repository, result.findings);
    }
    const usage = {
      ...session.asker.usage,
      cacheHits: session.cacheHits,
      seconds: (performance.now() - started) / 1000,
    };
    return { ...result, root: project.root, source, model: options.model?.name, usage };
  } finally {
    session.close();
  }
}

function openSession(selection: Selection, options: ReviewOptions): Session {
  const { project, model, maxBytes = DEFAULT_MAX_BYTES } = options;
  const rules = rulesToAsk(selection);
  // No rule reads less than this, whatever its reach turns out to be. So most refusals come before any request.
  refuseIfTooLarge(
    rules.flatMap((rule) => questionsFor(rule, rule.reach ?? "file", selection)),
    maxBytes,
  );

  const folder = project.repository && options.cache !== false ? statePath(project.repository, "cache") : undefined;
  const missing = t`No model is set up. Set KANZAKI_API_KEY, or KANZAKI_BASE_URL for a local server.`;
  return new Session(model ?? noModel(missing), new Cache(folder), {
    ...options,
    requestLimit: requestLimit(selection, rules.length),
  });
}

/** Several times what the smallest window would need. Only a model that sends the review in circles reaches it. */
function requestLimit({ files }: Selection, ruleCount: number): number {
  const characters = files.flatMap((file) => file.lines).reduce((sum, line) => sum + line.text.length + 8, 0);
  return (40 + 4 * files.length + Math.ceil(characters / 500)) * Math.ceil(ruleCount / 10);
}

function openTally(selection: Selection, { project, notices = [], onFindings }: ReviewOptions): Tally {
  const dismissed = readDismissals(project.root);
  const tally = new Tally(selection, dismissalTest(dismissed.dismissals), onFindings);
  tally.add({ notices: [...notices, ...selection.notices, ...dismissed.notices] });
  return tally;
}

async function pose(selection: Selection, session: Session, { maxBytes = DEFAULT_MAX_BYTES }: ReviewOptions) {
  const reaches = await findReaches(rulesToAsk(selection), session);
  const questions = [...reaches].flatMap(([rule, reach]) => questionsFor(rule, reach, selection));
  refuseIfTooLarge(questions, maxBytes);
  return questions;
}
