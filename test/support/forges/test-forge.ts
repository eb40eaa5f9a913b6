// What the tests of publishing ask of a forge, real or not.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openPullRequest } from "../../../src/core/forges/open-pull-request";
import { publish } from "../../../src/core/forges/publish";
import { conclusionOf } from "../../../src/core/review/result";
import { review } from "../../../src/core/review/review";
import type { ModelServer } from "../model-server";
import { Repo, tempFolder, type Files } from "../repo";
import { optionsFor, type Options } from "../review";

export const TITLE = "Add the feature";

/** The writer may push to the repository, and the reader may not. */
export type Person = "writer" | "reader";

export interface ShownThread {
  id: number;
  path: string;
  line: number;
  body: string;
  isResolved: boolean;
}

/** One pull request, from the branch `feature` of `repo` into `main`. */
export interface TestForge {
  readonly repo: Repo;
  /** The variables of a CI job for the latest push. */
  readonly env: Record<string, string>;
  push(): Promise<void>;
  comment(person: Person, body: string): Promise<void>;
  reply(person: Person, thread: ShownThread, body: string): Promise<void>;
  /** What the token's account has written. */
  read(): Promise<{ comments: string[]; threads: ShownThread[] }>;
}

export function repoWithFeature(rules: string, base: Files, change: Files): Repo {
  const repo = Repo.with(rules, base);
  repo.git("switch", "--quiet", "--create", "feature");
  return repo.commit(change);
}

export const commitOf = (repo: Repo, branch: string) => repo.git("rev-parse", branch).trim();

/** As a runner of GitHub, Gitea or Forgejo sets them. */
export function actionsEnv(repo: Repo, serverUrl: string, apiPath: string, repository: string, token: string) {
  const [base, head] = ["main", "feature"].map((branch) => ({ sha: commitOf(repo, branch) }));
  const path = join(tempFolder(), "event.json");
  writeFileSync(path, JSON.stringify({ pull_request: { number: 1, title: TITLE, body: null, base, head } }));
  return {
    GITHUB_SERVER_URL: serverUrl,
    GITHUB_API_URL: serverUrl + apiPath,
    GITHUB_REPOSITORY: repository,
    GITHUB_EVENT_PATH: path,
    GITHUB_TOKEN: token,
  };
}

export type JobOptions = Options & { suggests?: boolean; jobEnv?: Record<string, string> };

/** What `kanzaki check --publish --no-cache` does, in this process. */
export async function runJob(forge: TestForge, model?: ModelServer, { suggests, jobEnv, ...more }: JobOptions = {}) {
  const options = await optionsFor(forge.repo, model, { cache: false, ...more });
  const pull = await openPullRequest(undefined, options, () => {}, jobEnv ?? forge.env);
  const published = await publish(pull, await review(pull.options), suggests ?? false);
  return { ...published, conclusion: conclusionOf(published.result) };
}
