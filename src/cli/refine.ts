import { join, resolve } from "node:path";
import { confirm } from "@clack/prompts";
import { OutputFolder } from "../core/refine/output-folder";
import { refine } from "../core/refine/refine";
import type { IterationRecord } from "../core/refine/report";
import { dollars, renderReport } from "../core/refine/report-text";
import { KanzakiError } from "../core/system/error";
import { colors, count, plain, ProgressLine } from "./terminal";

export interface RefineFlags {
  iterations: number;
  model: string;
  generationModel?: string;
  reviewModel?: string;
  evolutionModel?: string;
  grudge?: string[];
  output: string;
  budget: number;
  appDescription: string;
  backend: string;
  database: string;
  styling: string;
  preserveProjects?: boolean;
  skipPermissions?: boolean;
  force?: boolean;
  verbose?: boolean;
}

const PHASES = { generation: "writing the app", review: "reviewing it", evolution: "evolving the guidelines" };
const INTERRUPTED = 130;

export async function refineCommand(flags: RefineFlags): Promise<void> {
  const { model, iterations, backend, database, styling } = flags;
  const output = new OutputFolder(resolve(flags.output));
  await askBeforeReplacing(output, flags);
  output.prepare();

  const signal = interruption();
  const progress = new ProgressLine();
  const report = await refine({
    iterations,
    output,
    signal,
    env: process.env,
    app: { description: flags.appDescription, backend, database, styling },
    models: {
      generation: flags.generationModel ?? model,
      review: flags.reviewModel ?? model,
      evolution: flags.evolutionModel ?? model,
    },
    grudges: flags.grudge ?? [],
    budgetUsd: flags.budget,
    preserveProjects: flags.preserveProjects ?? false,
    skipPermissions: flags.skipPermissions ?? false,
    onInstall: () => console.log("Installing ESLint, this once…"),
    onPhase: (number, phase) => console.log(colors.dim(`Iteration ${number} of ${iterations}: ${PHASES[phase]}…`)),
    onProgress: (requests) => progress.showWait(requests),
    onIteration: (record) => console.log(summaryOf(record, flags.verbose)),
  }).catch((error: unknown) => {
    if (!signal.aborted) {
      throw error;
    }
  });

  progress.show("");

  if (report) {
    console.log(`\n${renderReport(report).split("\n").map(plain).join("\n")}`);
    const guide = plain(join(flags.output, "CLAUDE.md"));
    console.log(output.ownsGuide ? `The last version is ${guide}` : `${guide} was edited meanwhile, so it was kept.`);
  }
  const isWhole = report?.stoppedBecause === undefined && report?.versions.every((it) => it.failures.length === 0);
  process.exitCode = signal.aborted ? INTERRUPTED : isWhole ? 0 : 2;
}

async function askBeforeReplacing({ existing }: OutputFolder, { output, force }: RefineFlags): Promise<void> {
  if (existing.length === 0 || force) {
    return;
  }
  const found = plain(`${output} already holds ${existing.join(", ")}.`);
  const isAllowed =
    process.stdin.isTTY && (await confirm({ message: `${found} Replace?`, initialValue: false })) === true;
  if (!isAllowed) {
    throw new KanzakiError("bad-input", `${found} Choose another folder with --output, or replace with --force.`);
  }
}

/** A signal cancels the run, so that it can clean up. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => controller.abort());
  }
  return controller.signal;
}

function summaryOf(record: IterationRecord, verbose = false): string {
  const { iteration, version, scores, files, findings, costUsd } = record;
  const score = scores.total === null ? "has no score" : `scored ${scores.total}`;
  const counts = [count(files.length, "file"), count(findings.length, "finding"), dollars(costUsd.total)];
  const details = findings.map(({ stage, path = "", line = "", text }) => `  ${stage} ${path}:${line}  ${text}`);
  return [`Iteration ${iteration}: v${version} ${score} (${counts.join(", ")})`, ...(verbose ? details : [])]
    .map(plain)
    .join("\n");
}
