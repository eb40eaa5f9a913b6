// The throwaway app. It is written and read, and never run or installed.
import { listChange } from "../git/change";
import { readContents } from "../git/content/read";
import { generateWithClaudeCli, type GenerationRequest } from "../models/claude-cli";
import type { Endpoint } from "../models/endpoint";
import { explainFailure } from "../models/failure";
import { recordUsage } from "../models/usage/log";
import { reviewSelection, skipByName, type ReviewOptions, type SelectedFile } from "../review";
import { NO_RULES, type Rule } from "../rules";

export interface AppSpec {
  description: string;
  backend: string;
  database: string;
  styling: string;
}

export type AppReviewOptions = Pick<ReviewOptions, "project" | "model" | "signal" | "onProgress">;

const DEADLINE_MINUTES = 60;

/** Resolves to the reason if the app is unfinished. Rejects when cancelled, or when a retry would fail too. */
export async function generate(
  endpoint: Endpoint,
  spec: AppSpec,
  request: Omit<GenerationRequest, "task"> & { signal: AbortSignal },
): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(DEADLINE_MINUTES * 60_000);
  try {
    const signal = AbortSignal.any([request.signal, deadline]);
    const { stoppedBy, ...used } = await generateWithClaudeCli(endpoint, { ...request, task: taskFor(spec), signal });
    recordUsage("refine", used, request.env);
    return stoppedBy === "error_max_budget_usd"
      ? "Generation used up its share of the budget. Raise --budget, or describe a smaller app."
      : stoppedBy && `The Claude CLI stopped early (${stoppedBy}).`;
  } catch (error) {
    request.signal.throwIfAborted();
    if (deadline.aborted) {
      return `Generation took more than ${DEADLINE_MINUTES} minutes. Describe a smaller app.`;
    }
    const failure = explainFailure(error, endpoint);
    if (failure.kind === "denied") {
      throw failure;
    }
    return failure.message;
  }
}

/** It says nothing about quality, since that is what the guidelines are tested for. */
function taskFor({ description, backend, database, styling }: AppSpec): string {
  return `Build this web app in the current folder, which is empty: ${description}

Write all of it in TypeScript: a React front end styled with ${styling}, and a ${backend} back end on ${database}. Create every file that it needs. Do not install or run anything, and ask no questions.`;
}

/** What a review would read: no link, binary, lock file or installed package. */
export async function readApp(folder: string): Promise<SelectedFile[]> {
  const project = { root: folder, repository: undefined };
  const { entries } = await listChange(project, { kind: "files", paths: [folder] });
  const contents = await readContents(
    project,
    entries.filter((entry) => !skipByName(entry, undefined, NO_RULES)),
  );
  return [...contents]
    .flatMap(([entry, { lines, skip }]) => (skip || lines.length === 0 ? [] : { ...entry, lines }))
    .sort((a, b) => a.path.localeCompare(b.path));
}

/** An ordinary review of all of the app. `failure` says why a part of it was not checked. */
export async function reviewApp(files: SelectedFile[], rules: Rule[], options: AppReviewOptions) {
  const selection = { files, checklist: { ...NO_RULES, rules }, references: new Map(), dismissals: [], notices: [] };
  const result = await reviewSelection(selection, { ...options, source: { kind: "all" } });
  // One finding settles a checklist rule. A hunt counts its findings, so it must have read everything.
  const open = result.rules.filter(({ rule, outcome }) => outcome === "not checked" || rule.kind === "bugs");
  return { ...result, failure: open.flatMap(({ unchecked }) => unchecked)[0]?.reason };
}
