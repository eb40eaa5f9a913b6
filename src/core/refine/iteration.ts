// Generate, review, gather complaints, evolve.
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RequestProgress } from "../models/asker";
import { TaskRunner } from "../models/task-runner";
import { metered } from "../models/usage/meter";
import { withOccurrences, type Complaint } from "../learn/complaints";
import type { MarkdownFile } from "../learn/edit-markdown";
import { guideEntries } from "../learn/guide";
import { groupComplaints } from "../learn/group-complaints";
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
import { runStage, STAGE_NAMES, unscored, type Stage, type StageName } from "./stage";
import { staticReview } from "./static-review";

export interface IterationContext {
  app: AppSpec;
  models: Record<Phase, string>;
  skipPermissions: boolean;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  lint: Lint;
  budget: Budget;
  onPhase: (phase: Phase) => void;
  onProgress: (progress: RequestProgress) => void;
  /** Called with the app's folder, before that is deleted. */
  onApp?: (folder: string) => Promise<void>;
}

/** What one iteration hands to the next. */
export interface LoopState {
  guide: MarkdownFile;
  complaints: Complaint[];
}

export interface Iteration extends LoopState {
  files: string[];
  stages: Record<StageName, Stage>;
  /** Set if the iteration failed in a way that the next would repeat. */
  failure?: string;
}

export async function iterate(number: number, last: LoopState, context: IterationContext): Promise<Iteration> {
  const folder = realPath(mkdtempSync(join(tmpdir(), "kanzaki-app-")));
  try {
    const { files, unfinished } = await build(folder, last.guide, context);
    const reviewed = files.length > 0 ? await review(folder, files, last.guide, context) : undefined;
    // An unfinished app has few findings and would score too well. Its findings are used, but it gets no score.
    const stageOf = (name: StageName) =>
      reviewed && !unfinished ? reviewed[name] : unscored(unfinished ?? "", reviewed?.[name].findings);
    const stages = { static: stageOf("static"), logic: stageOf("logic"), compliance: stageOf("compliance") };

    const { guide, complaints, failure } = await learnFrom(number, stages, last, context);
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

async function build(folder: string, guide: MarkdownFile, context: IterationContext) {
  const { app, env, signal, budget } = context;
  context.onPhase("generation");
  const stopped = await generate(endpointFor("generation", context), app, {
    folder,
    env,
    signal,
    guidelines: guide.text,
    confined: !context.skipPermissions,
    allowance: budget.allowance("generation"),
  });
  await context.onApp?.(folder);
  const files = await readApp(folder);
  const empty = files.length === 0 ? "The Claude CLI wrote no file. Check --app-description." : undefined;
  return { files, unfinished: stopped ?? empty };
}

async function review(folder: string, files: SelectedFile[], guide: MarkdownFile, context: IterationContext) {
  const { signal, lint, onProgress } = context;
  const options = {
    project: { root: folder, repository: undefined },
    model: modelFor("review", context),
    signal,
    onProgress,
  };
  context.onPhase("review");
  const [logic, compliance, linted] = await Promise.all([
    runStage(() => logicReview(files, options), signal),
    runStage(() => complianceReview(files, guideEntries(guide), options), signal),
    runStage(() => staticReview(files, lint), signal),
  ]);
  return { static: linted, logic, compliance };
}

async function learnFrom(
  number: number,
  stages: Iteration["stages"],
  last: LoopState,
  context: IterationContext,
): Promise<LoopState & { failure?: string }> {
  const occurrences = STAGE_NAMES.flatMap((source) =>
    stages[source].findings.map((finding, index) => ({ ...finding, source, id: `${number} ${source} ${index + 1}` })),
  );
  // Only complaints with a new occurrence need an answer. Typed ones are new in the first iteration.
  const fresh = new Set(
    number === 1 ? [...occurrences, ...last.complaints.flatMap((it) => it.occurrences)] : occurrences,
  );
  let complaints = withOccurrences(last.complaints, occurrences);
  if (fresh.size === 0) {
    return last;
  }

  context.onPhase("evolution");
  try {
    const runner = new TaskRunner(modelFor("evolution", context), context);
    complaints = await groupComplaints(complaints, guideEntries(last.guide), runner);
    const due = complaints.filter((complaint) => complaint.occurrences.some((occurrence) => fresh.has(occurrence)));
    return { complaints, guide: await evolveGuide(last.guide, due, runner) };
  } catch (error) {
    context.signal.throwIfAborted();
    return { complaints, guide: last.guide, failure: `The guidelines were not evolved. ${messageOf(error)}` };
  }
}

function modelFor(phase: Phase, context: IterationContext) {
  const model = metered(connect(endpointFor(phase, context), context.env), "refine", context.env);
  return context.budget.applyTo(model, phase);
}

/** Always the Claude CLI, whatever reviews commits. With one slot, a review reads the app as few times as it can. */
function endpointFor(phase: Phase, { models, env }: IterationContext): Endpoint {
  const login = { provider: "anthropic", useClaudeCli: true } as const;
  const choices = { model: models[phase], concurrency: "1" };
  const { KANZAKI_CONTEXT_TOKENS, KANZAKI_TIMEOUT } = env;
  return resolveEndpoint(choices, { KANZAKI_CONTEXT_TOKENS, KANZAKI_TIMEOUT }, login) as Endpoint;
}
