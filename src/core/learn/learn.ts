import { t } from "@vscode/l10n";
import { requireRepository } from "../git/repository";
import { noModel, refreshed } from "../models/model";
import { dismissalsOnDisk, openCache } from "../review";
import type { ExampleOptions } from "../rule-tests/test-examples";
import { TaskRunner } from "../models/task-runner";
import { isAskedFor, isTyped, withOccurrences, type Complaint, type Occurrence } from "./complaints";
import { evolveAndValidate } from "./evolve-and-validate";
import { readGuidelineFiles } from "./guideline-files";
import { inOwnWords } from "./guide";
import { dropUnsendable, withChanges } from "./quoted-code";
import { readSavedComplaints } from "./saved-complaints";
import { readHistory } from "./history";
import type { Proposal } from "./proposal";
import { groupComplaints } from "./group-complaints";
import type { TestedRule } from "./validate-rules";
import { notesOn, titleOf } from "./wording";

export interface LearnResult {
  proposals: Proposal[];
  /** Rules that failed their tests twice. */
  withheld: TestedRule[];
  /** Complaints that were made only once, or that the model passed over. */
  waiting: Complaint[];
}

const MAX_NEW_RULES = 5;

/** Proposes edits from the repository's history, or from `given` alone. It changes no file. */
export async function learn(options: ExampleOptions, given?: Occurrence[]): Promise<LearnResult> {
  const { project, customRules } = options;
  const repository = requireRepository(project);
  const files = await readGuidelineFiles(project, customRules);
  const { checklist, entries, guidePaths } = files;

  const occurrences = await dropUnsendable(given ?? (await readHistory(repository, checklist)), project, checklist);
  const merged = withOccurrences([], occurrences);
  if (occurrences.length < 2 && !merged.some(isAskedFor)) {
    return { proposals: [], withheld: [], waiting: merged };
  }

  return withRunner(options, async (runner) => {
    const refusedRules = readSavedComplaints(repository).refused.map(({ rule }) => rule);
    const isDue = (complaint: Complaint) => isAskedFor(complaint) || complaint.occurrences.length > 1;
    const complaints: Complaint[] = [];
    for (const complaint of await groupComplaints(merged, entries, runner, refusedRules)) {
      complaints.push(isDue(complaint) ? await withChanges(complaint, options) : complaint);
    }
    const due = complaints.filter(isDue);
    const maxNew = Math.max(MAX_NEW_RULES, due.filter(isTyped).length);
    const { passed, withheld } = await evolveAndValidate({ complaints: due, entries, maxNew }, files, runner, options);

    const answered = new Set(passed.flatMap(({ guideline }) => guideline.answers));
    const unanswered = complaints.filter((complaint) => !answered.has(complaint));
    const dismissals = await dismissalsOnDisk(project.root);
    const proposals = [
      ...groupBySharedComplaint(passed).map((rules) => ({
        title: rules.map(({ guideline }) => titleOf(guideline)).join(" · "),
        notes: notesOn(rules, dismissals),
        edits: rules.map((tested) => ({ ...tested, guidePaths })),
      })),
      ...inOwnWords(unanswered, []).map((guideline) => ({
        title: t`In your own words: ${guideline.text}`,
        notes: [t`No tested rule came of this, so it is only for the agent to read.`],
        edits: [{ guideline, guidePaths }],
      })),
    ];
    return { proposals, withheld, waiting: unanswered.filter((complaint) => !isTyped(complaint)) };
  });
}

/** Accepting or refusing a rule closes its complaints, so rules that share one must be offered together. */
function groupBySharedComplaint(rules: TestedRule[]): TestedRule[][] {
  let made: TestedRule[][] = [];
  for (const rule of rules) {
    const sharesComplaint = ({ guideline }: TestedRule) =>
      guideline.answers.some((it) => rule.guideline.answers.includes(it));
    const related = made.filter((bundle) => bundle.some(sharesComplaint));
    made = [...made.filter((bundle) => !related.includes(bundle)), [...related.flat(), rule]];
  }
  return made;
}

/** Answers that led to a proposal are cached, so that what is accepted later is what was shown now. */
async function withRunner(
  options: ExampleOptions,
  work: (runner: TaskRunner) => Promise<LearnResult>,
): Promise<LearnResult> {
  const model = await refreshed(options.model ?? noModel(), options.signal);
  const cache = await openCache(options.project, {});
  const learning = await work(new TaskRunner(model, options, cache, options.cache));
  if (learning.proposals.length > 0) {
    cache.save();
  }
  return learning;
}
