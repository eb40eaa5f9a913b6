// The one `fetch` under every forge's client: where the token may go, and what is sent again.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { RateLimitPause } from "../../models/rate-limit";
import { fetchFor } from "../../models/transport";
import { messageOf } from "../../system/error";
import { parseJson } from "../../system/json";
import { oneLine } from "../../text/printable";

const TIMEOUT_SECONDS = 60;
const MOST_FAILURES = 3;
const MOST_REDIRECTS = 3;
const MOST_RATE_LIMITS = 5;

export class ForgeError extends Error {
  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
  ) {
    super(message);
  }

  /** The forge may have done what was asked, or may do it when asked again. */
  get isTransient(): boolean {
    return this.status === undefined || this.status >= 500;
  }
}

/** Octokit wraps what `fetch` throws. */
export function forgeErrorIn(error: unknown): ForgeError | undefined {
  return error instanceof ForgeError ? error : error instanceof Error ? forgeErrorIn(error.cause) : undefined;
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return statuses.includes(forgeErrorIn(error)?.status ?? 0);
}

export type ForgeFetch = (url: string, init: RequestInit) => Promise<Response>;

/**
 * Adds the token, which the clients never hold. Waits out rate limits, and repeats a request that is safe to repeat.
 * Rejects with a `ForgeError` for any answer but a success.
 */
export function forgeFetch(apiUrl: string, token: string, onWait: (seconds: number) => void): ForgeFetch {
  const { origin, host } = new URL(apiUrl);
  const pause = new RateLimitPause(onWait);

  async function send(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
    if (url.origin !== origin) {
      throw new ForgeError(`${host} pointed to ${url.origin}, where the token is not sent.`, 301);
    }
    const headers = { ...Object.fromEntries(new Headers(init.headers)), authorization: `Bearer ${token}` };
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    const response = await (await fetchFor(apiUrl))(url, { ...init, headers, signal, redirect: "manual" });
    const location = response.headers.get("location");
    // A repository that was renamed redirects to its new name.
    return location !== null && response.status >= 300 && response.status < 400 && redirects < MOST_REDIRECTS
      ? send(new URL(location, url), init, redirects + 1)
      : response;
  }

  async function attempt(url: string, init: RequestInit): Promise<Response | { error: ForgeError; headers: Headers }> {
    try {
      const response = await send(new URL(url), init);
      if (response.ok && response.headers.get("content-type")?.includes("html")) {
        throw new ForgeError(`${host} answered with a web page. Check that no sign-in stands before its API.`, 200);
      }
      return response.ok ? response : { error: await refusalIn(response, host, token), headers: response.headers };
    } catch (error) {
      const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error).replaceAll(token, "…");
      return {
        error: forgeErrorIn(error) ?? new ForgeError(`${host} did not answer (${cause}).`),
        headers: new Headers(),
      };
    }
  }

  return async (url, init) => {
    // Our GraphQL only reads and resolves. Any other POST makes a comment, which may be there after a failure.
    const isRepeatable = init.method !== "POST" || url.endsWith("/graphql");
    for (let failures = 0, limits = 0; ;) {
      const outcome = await attempt(url, init);
      if (!("error" in outcome)) {
        pause.noteAnswer();
        return outcome;
      }

      const { error, headers } = outcome;
      const asked = secondsAskedFor(headers);
      if (
        error.status === 429 ||
        (error.status === 403 && (asked !== undefined || /rate limit/i.test(error.message)))
      ) {
        if (++limits > MOST_RATE_LIMITS || !pause.begin(asked ?? 60)) {
          throw new ForgeError(`The rate limit of ${host} is used up. Run the job again later.`, 429);
        }
        await pause.wait(new AbortController().signal);
        continue;
      }
      if (!error.isTransient || ++failures >= MOST_FAILURES) {
        throw error;
      }
      // A write waits too, so that the forge can finish it before the caller looks.
      await sleep(Math.min(asked ?? 2 * failures, 10) * 1000);
      if (!isRepeatable) {
        throw error;
      }
    }
  };
}

function secondsAskedFor(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  if (/^\d+$/.test(after)) {
    return Number(after);
  }
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
  return reset > 0 ? Math.max(0, reset - Date.now() / 1000) : undefined;
}

async function refusalIn(response: Response, host: string, token: string): Promise<ForgeError> {
  const { message } = parseJson(await response.text(), z.object({ message: z.string() })) ?? {};
  const said = message ? `: ${oneLine(message).replaceAll(token, "…").slice(0, 200).replace(/\.$/, "")}` : "";
  return new ForgeError(`${host} answered ${response.status}${said}.`, response.status);
}
