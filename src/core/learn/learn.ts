import { t } from "@vscode/l10n";
import { requireRepository } from "../git/repository";
import { noModel } from "../models/model";
import type { TrialOptions } from "../review/examples";
import { openCache } from "../review/open-cache";
import { KanzakiError } from "../system/error";
import { Adviser } from "./adviser";
import { isTyped, withReports, type Complaint, type Report } from "./complaints";
import { evolve, type Evolution } from "./evolve";
import { GUIDE_PATHS, readDocument, readGuidance, type Guidance } from "./guidance";
import { inOwnWords } from "./guide";
import { readHistory, shareable } from "./history";
import type { Proposal } from "./proposal";
import { sortComplaints } from "./sort";
import { vet, type Vetted } from "./vet";
import { notesOn, titleOf } from "./wording";

export interface Learning {
  proposals: Proposal[];
  /** Rules that failed their tests twice. */
  withheld: Vetted[];
  /** Complaints that were made only once, or that the model passed over. */
  waiting: Complaint[];
}

const MOST_NEW_RULES = 5;
const MOST_DRAFTED_RULES = 20;

/** Proposes edits from the repository's history, or from `given` alone. It changes no file. */
export async function learn(options: TrialOptions, given?: Report[]): Promise<Learning> {
  const { project, customRules } = options;
  const repository = requireRepository(project);
  const guidance = await readGuidance(project, customRules);
  const { checklist, entries, guidePaths } = guidance;

  const reports = await shareable(given ?? (await readHistory(repository, checklist)), project, checklist);
  const merged = withReports([], reports);
  if (reports.length < 2 && !merged.some(isTyped)) {
    return { proposals: [], withheld: [], waiting: merged };
  }

  return withAdviser(options, async (adviser) => {
    const complaints = await sortComplaints(merged, entries, adviser);
    const due = complaints.filter((complaint) => isTyped(complaint) || complaint.reports.length > 1);
    const room = Math.max(MOST_NEW_RULES, due.filter(isTyped).length);
    const { passed, withheld } = await evolveTested({ complaints: due, entries, room }, guidance, adviser, options);

    const answered = new Set(passed.flatMap(({ guideline }) => guideline.answers));
    const unanswered = complaints.filter((complaint) => !answered.has(complaint));
    const proposals = [
      ...passed.map((vetted) => ({
        title: titleOf(vetted.guideline),
        notes: notesOn(vetted),
        lessons: [{ ...vetted, guidePaths }],
      })),
      ...unanswered.flatMap(inOwnWords).map((guideline) => ({
        title: t`In your own words: ${guideline.text}`,
        notes: [t`No tested rule came of this, so it is only for the agent to read.`],
        lessons: [{ guideline, guidePaths }],
      })),
    ];
    return { proposals, withheld, waiting: unanswered.filter((complaint) => !isTyped(complaint)) };
  });
}

/** Proposes the rules that CLAUDE.md or AGENTS.md asks for, as one edit. */
export async function draft(options: TrialOptions): Promise<Learning> {
  const { project, customRules } = options;
  requireRepository(project);
  const guidance = await readGuidance(project, customRules);
  const guides = guidance.guidePaths.map((path) => readDocument(project.root, path)).filter(({ text }) => text.trim());
  if (guides.length === 0) {
    throw new KanzakiError(
      "bad-input",
      t`There is no ${GUIDE_PATHS.join(" / ")} to draft rules from. Run kanzaki init.`,
    );
  }
  const names = guides.map(({ path }) => path).join(", ");
  const reports = guides.map(({ path, text }): Report => ({ id: path, source: "guide", text: path, quote: text }));
  const complaints: Complaint[] = [
    { text: "A whole guide.", category: "other", reports: await shareable(reports, project, guidance.checklist) },
  ];
  const entries = guidance.entries.filter(({ path }) => !guidance.guidePaths.includes(path));

  return withAdviser(options, async (adviser) => {
    const evolution = { complaints, entries, room: MOST_DRAFTED_RULES };
    const { passed, withheld } = await evolveTested(evolution, guidance, adviser, options);
    const examples = passed.reduce((sum, vetted) => sum + vetted.examples, 0);
    const proposal = {
      title: t`Rules drafted from ${names}`,
      notes: [t`Tested on ${examples} examples, each judged rightly.`],
      lessons: passed.map((vetted) => ({ ...vetted, guidePaths: [] })),
    };
    return { proposals: passed.length > 0 ? [proposal] : [], withheld, waiting: [] };
  });
}

/** Answers that led to a proposal are cached, so that what is accepted later is what was shown now. */
async function withAdviser(options: TrialOptions, work: (adviser: Adviser) => Promise<Learning>): Promise<Learning> {
  const model = options.model ?? noModel();
  const cache = await openCache(options.project, options);
  const learning = await work(new Adviser(model, options.signal, cache));
  if (learning.proposals.length > 0) {
    cache.save();
  }
  return learning;
}

/** The rules that fail their tests go back to the model once, with what was wrong. */
async function evolveTested(evolution: Evolution, guidance: Guidance, adviser: Adviser, options: TrialOptions) {
  const attempt = async (given: Evolution) =>
    given.complaints.length > 0 ? vet(await evolve(given, adviser), guidance, options) : [];
  const isSound = ({ faults }: Vetted) => faults.length === 0;

  const first = await attempt(evolution);
  const failed = first.filter((vetted) => !isSound(vetted));
  const taken = new Set(first.filter(isSound).flatMap(({ guideline }) => guideline.replaces));
  const second = await attempt({
    complaints: [...new Set(failed.flatMap(({ guideline }) => guideline.answers))],
    entries: evolution.entries.filter((entry) => !taken.has(entry)),
    room: failed.length,
    feedback: failed.map(({ guideline: { text, pattern, globs, examples }, faults }) =>
      JSON.stringify({ text, pattern, globs, examples, faults }),
    ),
  });

  // A rule that passed at once may come again.
  const passed = new Map([...first, ...second].filter(isSound).map((vetted) => [vetted.guideline.text, vetted]));
  const withheld = second.length > 0 ? second.filter((vetted) => !isSound(vetted)) : failed;
  return { passed: [...passed.values()], withheld };
}
