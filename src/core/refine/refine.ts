import { typedOccurrence, withOccurrences } from "../learn/complaints";
import { KanzakiError, messageOf } from "../system/error";
import { Budget, type Phase } from "./budget";
import { provideEslint } from "./eslint";
import { iterate, type LoopState, type IterationContext } from "./iteration";
import { FIRST_GUIDE } from "./next-guide";
import type { OutputFolder } from "./output-folder";
import { recordOf, reportOf, type IterationRecord, type RefineReport } from "./report";

export interface RefineOptions extends Pick<
  IterationContext,
  "app" | "models" | "skipPermissions" | "env" | "signal" | "onProgress"
> {
  iterations: number;
  grudges: string[];
  /** For each iteration. */
  budgetUsd: number;
  output: OutputFolder;
  preserveProjects: boolean;
  onInstall: () => void;
  onPhase: (iteration: number, phase: Phase) => void;
  onIteration: (record: IterationRecord) => void;
}

/** Each iteration is saved as it ends. Rejects only if the first one fails. */
export async function refine(options: RefineOptions): Promise<RefineReport> {
  const { env, signal, output } = options;
  let progress: LoopState = {
    guide: FIRST_GUIDE,
    complaints: withOccurrences([], options.grudges.map(typedOccurrence)),
  };
  const lint = await provideEslint(env, signal, options.onInstall);

  const records: IterationRecord[] = [];
  const budgets: Budget[] = [];
  const saveReport = (stoppedBecause?: string) =>
    output.saveReport(reportOf(options, records, budgets, stoppedBecause));

  /** Resolves to the reason to stop, if there is one. */
  async function runNext(): Promise<string | undefined> {
    const number = records.length + 1;
    const budget = new Budget(options.budgetUsd);
    budgets.push(budget);
    const iteration = await iterate(number, progress, {
      ...options,
      lint,
      budget,
      onPhase: (phase) => options.onPhase(number, phase),
      onApp: options.preserveProjects ? (folder) => output.saveProject(number, folder) : undefined,
    });
    if (number === 1 && iteration.failure !== undefined && output.existing.length > 0) {
      throw new KanzakiError("bad-input", `${iteration.failure} The earlier results were kept.`);
    }

    const record = recordOf(number, iteration, budget);
    records.push(record);
    output.saveIteration(record, progress.guide.text, iteration.guide.text);
    saveReport(iteration.failure);
    options.onIteration(record);
    progress = iteration;
    return iteration.failure;
  }

  let stoppedBecause = await runNext();
  while (stoppedBecause === undefined && records.length < options.iterations) {
    stoppedBecause = await runNext().catch((error: unknown) =>
      signal.aborted ? "It was interrupted." : messageOf(error),
    );
  }
  return saveReport(stoppedBecause);
}
