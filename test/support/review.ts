import { openProject } from "../../src/core/git/repository";
import { connect } from "../../src/core/models/connect";
import { resolveEndpoint } from "../../src/core/models/endpoint";
import { locationOf } from "../../src/core/report/wording";
import type { ReviewOptions } from "../../src/core/review/options";
import type { ReviewResult } from "../../src/core/review/result";
import { review } from "../../src/core/review/review";
import type { ModelServer } from "./model-server";
import type { Repo } from "./repo";

export type Options = Partial<ReviewOptions> & { env?: Record<string, string> };

export async function optionsFor(repo: Repo, server?: ModelServer, { env, ...options }: Options = {}) {
  const endpoint = resolveEndpoint({}, { ...server?.env, ...env });
  const project = await openProject(repo.root, { env: repo.env });
  return { project, source: { kind: "staged" as const }, model: endpoint && connect(endpoint), ...options };
}

/** Reviews in this process, the staged change unless told otherwise. */
export async function reviewOf(repo: Repo, server?: ModelServer, options?: Options) {
  return review(await optionsFor(repo, server, options));
}

export const locations = (result: ReviewResult) => result.findings.map(locationOf);
export const outcomes = (result: ReviewResult) => result.rules.map(({ outcome }) => outcome);
export const skips = (result: ReviewResult) => Object.fromEntries(result.files.map(({ path, skip }) => [path, skip]));
