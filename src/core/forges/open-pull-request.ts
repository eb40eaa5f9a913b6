// Finds a job's pull request, and says how to review it.
import { fetchRange } from "../git/fetch";
import { requireRepository } from "../git/repository";
import type { ReviewOptions } from "../review";
import { KanzakiError, messageOf } from "../system/error";
import type { Forge, PullRequest } from "./clients/forge";
import { forgeErrorIn, forgeFetch, hasStatus } from "./clients/transport";
import { findTarget, type Target } from "./find-target";

export interface OpenPullRequest {
  /** Or else why nothing can be published. */
  forge: Forge | string;
  head: string;
  /** The request's range and intent, with the rules of its base. */
  options: ReviewOptions;
}

const CLIENTS = {
  github: () => import("./clients/github"),
  gitlab: () => import("./clients/gitlab"),
  gitea: () => import("./clients/gitea"),
};

export async function openPullRequest(
  url: string | undefined,
  options: ReviewOptions,
  onWait: (seconds: number) => void,
  env = process.env,
): Promise<OpenPullRequest> {
  const target = findTarget(url, env);
  const { address, token, started } = target;
  const { forge, pull = started } = await connect(target, onWait);
  if (!pull) {
    throw new KanzakiError(
      "bad-input",
      `The pull request could not be read. ${typeof forge === "string" ? forge : ""}`,
    );
  }

  // The verdict of a job is for the commit that it was started for, even after another push.
  const ends = started && started.head !== pull.head ? started : pull;
  const authorization = `Basic ${Buffer.from(`oauth2:${token}`).toString("base64")}`;
  const access = token === undefined ? undefined : { serverUrl: address.serverUrl, authorization };
  const { base, head } = await fetchRange(requireRepository(options.project), ends, access);
  return {
    forge,
    head,
    options: {
      ...options,
      source: { kind: "range", range: `${base}...${head}` },
      policyFrom: options.policyFrom ?? base,
      intent: options.intent ?? intentOf(pull),
    },
  };
}

async function connect(
  { address, token, tokenName }: Target,
  onWait: (seconds: number) => void,
): Promise<{ forge: Forge | string; pull?: PullRequest }> {
  if (token === undefined) {
    return { forge: `There is no token. Put one in ${tokenName}.` };
  }
  if (!/^[!-~]+$/.test(token)) {
    return { forge: `The token in ${tokenName} has a space or another character that no token has. Copy it again.` };
  }
  try {
    const forge = (await CLIENTS[address.kind]()).connect(address, forgeFetch(address.apiUrl, token, onWait));
    return { forge, pull: await forge.readPullRequest() };
  } catch (error) {
    return { forge: explain(error) };
  }
}

/** A template's comments are hidden from the readers, so they are no part of what the author says. */
function intentOf({ title, description }: PullRequest): string {
  return `${title}\n\n${description.replace(/<!--.*?(-->|$)/gs, "").replaceAll("\r", "")}`.trim();
}

/** The cause of a failed call, and the next step. */
export function explain(error: unknown): string {
  const advice = hasStatus(error, 401, 403, 404)
    ? " Check that the token may write to pull requests. A job for a fork usually gets one that may not."
    : "";
  return messageOf(forgeErrorIn(error) ?? error) + advice;
}
