// Which pull request a job is for, and the token for it. Nothing here comes from the repository's files.
import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { KanzakiError } from "../system/error";
import { parseJson } from "../system/json";
import type { Address, PullRequest } from "./clients/forge";

export interface Target {
  address: Address;
  token: string | undefined;
  /** The variable in which users of this forge put the token. */
  tokenName: string;
  /** What the job was told when it started. With it, a review needs no answer from the forge. */
  started?: PullRequest;
}

type Env = NodeJS.ProcessEnv;

const ANY_TOKEN = "KANZAKI_FORGE_TOKEN";

const commitShape = z.object({ sha: z.string() });
const eventShape = z.object({
  pull_request: z.optional(
    z.object({
      number: z.number(),
      title: z.optional(z.string()),
      body: z.nullish(z.string()),
      base: commitShape,
      head: commitShape,
    }),
  ),
  issue: z.optional(z.object({ number: z.number(), pull_request: z.nullish(z.object({})) })),
});

export function findTarget(url: string | undefined, env: Env): Target {
  const target = url === undefined ? (inGitLabJob(env) ?? inActionsJob(env)) : atUrl(url, env);
  if (!target) {
    throw new KanzakiError(
      "bad-input",
      url === undefined
        ? "--publish found no pull request. Run the job for a pull or merge request, or give that request's URL after --publish."
        : "--publish takes the URL of a pull request: …/pull/1 on GitHub, …/-/merge_requests/1 on GitLab, or …/pulls/1 on Gitea.",
    );
  }
  return target;
}

function tokenIn(env: Env, tokenName: string, ...others: string[]) {
  return { tokenName, token: [ANY_TOKEN, tokenName, ...others].map((name) => env[name]?.trim()).find(Boolean) };
}

function inGitLabJob(env: Env): Target | undefined {
  const { CI_SERVER_URL: serverUrl, CI_MERGE_REQUEST_PROJECT_PATH: repository, CI_MERGE_REQUEST_IID: number } = env;
  if (!serverUrl || !repository || !number) {
    return undefined;
  }
  const apiUrl = env.CI_API_V4_URL || `${serverUrl}/api/v4`;
  // In a merged results pipeline, the job's own commit is a merge.
  const head = env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || env.CI_COMMIT_SHA;
  const branch = env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  const { CI_MERGE_REQUEST_TITLE: title = "", CI_MERGE_REQUEST_DESCRIPTION: description = "" } = env;
  return {
    address: { kind: "gitlab", serverUrl, apiUrl, repository, number: Number(number) },
    ...tokenIn(env, "GITLAB_TOKEN"),
    started: head && branch ? { title, description, base: `refs/heads/${branch}`, head } : undefined,
  };
}

/** The runners of Gitea and Forgejo set GitHub's variables too. */
function inActionsJob(env: Env): Target | undefined {
  const { GITHUB_API_URL: api, GITHUB_REPOSITORY: repository, GITHUB_EVENT_PATH: eventPath } = env;
  if (!api || !repository || !eventPath) {
    return undefined;
  }
  const { pull_request: pull, issue } = parseJson(readFileSync(eventPath, "utf8"), eventShape) ?? {};
  const number = pull?.number ?? (issue?.pull_request ? issue.number : undefined);
  if (number === undefined) {
    return undefined;
  }

  const apiUrl = api.replace(/\/$/, "");
  const kind = apiUrl.endsWith("/api/v1") ? "gitea" : "github";
  const serverUrl = (env.GITHUB_SERVER_URL || apiUrl.replace(/\/api\/v\d$/, "")).replace(/\/$/, "");
  return {
    address: { kind, serverUrl, apiUrl, repository, number },
    ...(kind === "gitea"
      ? tokenIn(env, "GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN")
      : tokenIn(env, "GITHUB_TOKEN", "GH_TOKEN")),
    started: pull && {
      title: pull.title ?? "",
      description: pull.body ?? "",
      base: pull.base.sha,
      head: pull.head.sha,
    },
  };
}

const URL_FORMS = [
  ["gitlab", /^()\/([\w./-]+)\/-\/merge_requests\/(\d+)(\/|$)/, "/api/v4"],
  ["github", /^()\/([\w.-]+\/[\w.-]+)\/pull\/(\d+)(\/|$)/, "/api/v3"],
  ["gitea", /^(.*)\/([\w.-]+\/[\w.-]+)\/pulls\/(\d+)(\/|$)/, "/api/v1"],
] as const;

/** A URL can name any server, so it gets no token that was set for another purpose, such as GITHUB_TOKEN. */
function atUrl(text: string, env: Env): Target | undefined {
  const url = /^https?:/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  for (const [kind, form, apiPath] of URL_FORMS) {
    const [, folder = "", repository, number] = form.exec(url?.pathname ?? "") ?? [];
    if (url && repository) {
      const serverUrl = url.origin + folder;
      const hasApiHost = kind === "github" && /^github\.com$|\.ghe\.com$/.test(url.host);
      const apiUrl = hasApiHost ? `https://api.${url.host}` : serverUrl + apiPath;
      return { address: { kind, serverUrl, apiUrl, repository, number: Number(number) }, ...tokenIn(env, ANY_TOKEN) };
    }
  }
  return undefined;
}
