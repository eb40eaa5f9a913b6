// Generate, review, gather complaints, evolve.
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Adviser } from "../learn/adviser";
import { withReports, type Complaint } from "../learn/complaints";
import type { Document } from "../learn/document";
import { guideEntries } from "../learn/guide";
import { sortComplaints } from "../learn/sort";
import { connect } from "../models/connect";
import { resolveEndpoint, type Endpoint } from "../models/endpoint";
import type { SelectedFile } from "../review";
import { messageOf } from "../system/error";
import { realPath } from "../system/files";
import { generate, readApp, type AppSpec } from "./app";
import type { Budget, Phase } from "./budget";
import { complianceReview } from "./compliance-review";
import type { Lint } from "./eslint";
import { logicReview } from "./logic-review";
import { evolveGuide, withTypedComplaints } from "./next-guide";
import { attempt, STAGE_NAMES, unscored, type Stage, type StageName } from "./stage";
import { staticReview } from "./static-review";

export interface Workshop {
  app: AppSpec;
  models: Record<Phase, string>;
  skipPermissions: boolean;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  lint: Lint;
  budget: Budget;
  onPhase: (phase: Phase) => void;
  /** Called with the app's folder, before that is deleted. */
  onApp: (folder: string) => void;
}

/** What one iteration hands to the next. */
export interface Progress {
  guide: Document;
  complaints: Complaint[];
}

export interface Iteration extends Progress {
  files: string[];
  stages: Record<StageName, Stage>;
  /** Why another iteration would only repeat this one. */
  failure?: string;
}

export async function iterate(number: number, last: Progress, workshop: Workshop): Promise<Iteration> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "kanzaki-app-")));
  try {
    const { files, unfinished } = await build(folder, last.guide, workshop);
    const reviewed = files.length > 0 ? await review(folder, files, last.guide, workshop) : undefined;
    // Half an app has few faults, so it teaches and is not scored.
    const stageOf = (name: StageName) =>
      reviewed && !unfinished ? reviewed[name] : unscored(unfinished ?? "", reviewed?.[name].findings);
    const stages = { static: stageOf("static"), logic: stageOf("logic"), compliance: stageOf("compliance") };

    const { guide, complaints, failure } = await learnFrom(number, stages, last, workshop);
    return {
      files: files.map(({ path }) => path),
      stages,
      complaints,
      guide: withTypedComplaints(guide, complaints),
      failure: unfinished ?? failure,
    };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function build(folder: string, guide: Document, workshop: Workshop) {
  const { app, env, signal, budget } = workshop;
  workshop.onPhase("generation");
  const stopped = await generate(endpointFor("generation", workshop), app, {
    folder,
    env,
    signal,
    guidelines: guide.text,
    confined: !workshop.skipPermissions,
    allowance: budget.allowance("generation"),
  });
  workshop.onApp(folder);
  const files = await readApp(folder);
  const empty = files.length === 0 ? "The Claude CLI wrote no file. Check --app-description." : undefined;
  return { files, unfinished: stopped ?? empty };
}

async function review(folder: string, files: SelectedFile[], guide: Document, workshop: Workshop) {
  const { signal, lint } = workshop;
  const model = modelFor("review", workshop);
  const project = { root: folder, repository: undefined };
  workshop.onPhase("review");
  const [logic, compliance, linted] = await Promise.all([
    attempt(() => logicReview(files, new Adviser(model, signal)), signal),
    attempt(() => complianceReview(files, guideEntries(guide), { project, model, signal }), signal),
    attempt(() => staticReview(files, lint), signal),
  ]);
  return { static: linted, logic, compliance };
}

async function learnFrom(
  number: number,
  stages: Iteration["stages"],
  last: Progress,
  workshop: Workshop,
): Promise<Progress & { failure?: string }> {
  const reports = STAGE_NAMES.flatMap((source) =>
    stages[source].findings.map((fault, index) => ({ ...fault, source, id: `${number} ${source} ${index + 1}` })),
  );
  // An old complaint that did not come back has been answered. The typed ones are new in the first iteration.
  const fresh = new Set(number === 1 ? [...reports, ...last.complaints.flatMap((it) => it.reports)] : reports);
  let complaints = withReports(last.complaints, reports);
  if (fresh.size === 0) {
    return last;
  }

  workshop.onPhase("evolution");
  try {
    const adviser = new Adviser(modelFor("evolution", workshop), workshop.signal);
    complaints = await sortComplaints(complaints, guideEntries(last.guide), adviser);
    const due = complaints.filter((complaint) => complaint.reports.some((report) => fresh.has(report)));
    return { complaints, guide: await evolveGuide(last.guide, due, adviser) };
  } catch (error) {
    workshop.signal.throwIfAborted();
    return { complaints, guide: last.guide, failure: `The guidelines were not evolved. ${messageOf(error)}` };
  }
}

function modelFor(phase: Phase, workshop: Workshop) {
  return workshop.budget.metered(connect(endpointFor(phase, workshop), workshop.env), phase);
}

/** Always the Claude CLI, whatever reviews commits. With one slot, a review reads the app as few times as it can. */
function endpointFor(phase: Phase, { models, env }: Workshop): Endpoint {
  const login = { provider: "anthropic", useClaudeCli: true } as const;
  const choices = { model: models[phase], concurrency: "1" };
  const { KANZAKI_CONTEXT_TOKENS, KANZAKI_TIMEOUT } = env;
  return resolveEndpoint(choices, { KANZAKI_CONTEXT_TOKENS, KANZAKI_TIMEOUT }, login) as Endpoint;
}
