import { t } from "@vscode/l10n";
import { requireRepository } from "../git/repository";
import { noModel } from "../models/model";
import { dismissalsOnDisk, openCache } from "../review";
import type { ExampleOptions } from "../rule-tests/test-examples";
import { KanzakiError } from "../system/error";
import { Adviser } from "./adviser";
import { isTyped, withReports, type Complaint, type Report } from "./complaints";
import { evolveTested } from "./evolve-tested";
import { readDocument, readGuidance } from "./guidance";
import { inOwnWords } from "./guide";
import { shareable } from "./held-back";
import { readHistory } from "./history";
import type { Proposal } from "./proposal";
import { sortComplaints } from "./sort";
import type { Vetted } from "./vet";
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
export async function learn(options: ExampleOptions, given?: Report[]): Promise<Learning> {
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
    const dismissals = await dismissalsOnDisk(project.root);
    const proposals = [
      ...bundles(passed).map((rules) => ({
        title: rules.map(({ guideline }) => titleOf(guideline)).join(" · "),
        notes: notesOn(rules, dismissals),
        lessons: rules.map((vetted) => ({ ...vetted, guidePaths })),
      })),
      ...inOwnWords(unanswered, []).map((guideline) => ({
        title: t`In your own words: ${guideline.text}`,
        notes: [t`No tested rule came of this, so it is only for the agent to read.`],
        lessons: [{ guideline, guidePaths }],
      })),
    ];
    return { proposals, withheld, waiting: unanswered.filter((complaint) => !isTyped(complaint)) };
  });
}

/** Proposes the rules that CLAUDE.md or AGENTS.md asks for, as one edit. */
export async function draft(options: ExampleOptions): Promise<Learning> {
  const { project, customRules } = options;
  const guidance = await readGuidance(project, customRules);
  const guides = guidance.guidePaths.map((path): Report => {
    return { id: path, source: "guide", text: path, path, quote: readDocument(project.root, path).text };
  });
  const sent = (await shareable(guides, project, guidance.checklist)).filter(({ quote }) => quote?.trim());
  if (sent.length === 0) {
    throw new KanzakiError(
      "bad-input",
      t`There is no CLAUDE.md or AGENTS.md to draft from, or .kanzaki/ignore holds it back. Run kanzaki init instead.`,
    );
  }
  // Without its path, since the rules are for other files.
  const reports = sent.map((report) => ({ ...report, path: undefined }));
  const evolution = {
    complaints: [{ text: "A whole guide.", category: "other" as const, reports }],
    entries: guidance.entries.filter(({ kind }) => kind === "rule"),
    room: MOST_DRAFTED_RULES,
  };

  return withAdviser(options, async (adviser) => {
    const { passed, withheld } = await evolveTested(evolution, guidance, adviser, options);
    const proposal = {
      title: t`Rules drafted from ${sent.map(({ id }) => id).join(", ")}`,
      notes: notesOn(passed, await dismissalsOnDisk(project.root)),
      lessons: passed.map((vetted) => ({ ...vetted, guidePaths: [] })),
    };
    return { proposals: passed.length > 0 ? [proposal] : [], withheld, waiting: [] };
  });
}

/** An answer settles a complaint, so the rules that share one are offered together. */
function bundles(rules: Vetted[]): Vetted[][] {
  let made: Vetted[][] = [];
  for (const rule of rules) {
    const sharesComplaint = ({ guideline }: Vetted) =>
      guideline.answers.some((it) => rule.guideline.answers.includes(it));
    const related = made.filter((bundle) => bundle.some(sharesComplaint));
    made = [...made.filter((bundle) => !related.includes(bundle)), [...related.flat(), rule]];
  }
  return made;
}

/** Answers that led to a proposal are cached, so that what is accepted later is what was shown now. */
async function withAdviser(options: ExampleOptions, work: (adviser: Adviser) => Promise<Learning>): Promise<Learning> {
  const model = options.model ?? noModel();
  const cache = await openCache(options.project, {});
  const learning = await work(new Adviser(model, options.signal, cache, options.cache));
  if (learning.proposals.length > 0) {
    cache.save();
  }
  return learning;
}
