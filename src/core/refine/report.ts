// What iteration-n.json and report.json hold. docs/formats.md describes them.
import { diagnosisOf, isTyped, typedWords, type Complaint } from "../learn/complaints";
import { guideEntries } from "../learn/guide";
import { groupBy } from "../system/group-by";
import type { Budget, Phase } from "./budget";
import type { Iteration, IterationContext } from "./iteration";
import { STAGE_NAMES, totalOf } from "./stage";

export type IterationRecord = ReturnType<typeof recordOf>;
export type RefineReport = ReturnType<typeof reportOf>;

export function recordOf(number: number, { stages, files, complaints, guide, failure }: Iteration, budget: Budget) {
  const { static: linted, logic, compliance } = stages;
  return {
    iteration: number,
    /** The version of the guide that the app was generated with. */
    version: number - 1,
    scores: { total: totalOf(stages), static: linted.score, logic: logic.score, compliance: compliance.score },
    failures: [...new Set([...STAGE_NAMES.map((name) => stages[name].failure), failure])].filter(
      (it) => it !== undefined,
    ),
    files,
    findings: STAGE_NAMES.flatMap((stage) =>
      stages[stage].findings.map(({ text, path, line, quote }) => ({ stage, text, path, line, quote })),
    ),
    grudges: complaints.map(summaryOf),
    guidelinesAfter: guideEntries(guide).length,
    costUsd: costOf([budget]),
  };
}

export function reportOf(
  {
    app,
    models,
    iterations,
    budgetUsd,
  }: Pick<IterationContext, "app" | "models"> & { iterations: number; budgetUsd: number },
  records: IterationRecord[],
  budgets: Budget[],
  stoppedBecause: string | undefined,
) {
  const grudges = records.at(-1)?.grudges ?? [];
  const scored = records.filter(({ scores }) => scores.total !== null);
  const highest = Math.max(...scored.map(({ scores }) => scores.total ?? 0));
  const byCategory = [...groupBy(grudges, ({ category }) => category)];
  return {
    settings: { app, models, iterations, budgetUsd },
    stoppedBecause,
    versions: records.map(({ version, scores, failures, costUsd }) => ({ version, scores, failures, costUsd })),
    bestVersion: scored.findLast(({ scores }) => scores.total === highest)?.version ?? null,
    untriedVersion: records.length,
    grudges,
    grudgesByCategory: Object.fromEntries(byCategory.map(([name, { length }]) => [name, length])),
    costUsd: costOf(budgets),
  };
}

function summaryOf(complaint: Complaint) {
  const { text, category, occurrences } = complaint;
  const sources = [...new Set(occurrences.map(({ source }) => source))];
  return {
    text,
    category,
    diagnosis: diagnosisOf(complaint),
    count: occurrences.length,
    sources,
    typed: isTyped(complaint) ? typedWords([complaint]) : undefined,
  };
}

function costOf(budgets: Budget[]): Record<Phase | "total", number> {
  const sum = (part: (budget: Budget) => number) =>
    Number(budgets.reduce((usd, budget) => usd + part(budget), 0).toFixed(6));
  return {
    total: sum(({ total }) => total),
    generation: sum(({ spent }) => spent.generation),
    review: sum(({ spent }) => spent.review),
    evolution: sum(({ spent }) => spent.evolution),
  };
}
