import { t } from "@vscode/l10n";
import { messageOf } from "../system/error";
import { oneLine } from "../system/text";
import type { Endpoint } from "./endpoint";
import { ModelError } from "./model";

const OVERFLOW =
  /context[_ ](length|size|window)|prompt is too long|too many (input )?tokens|request[_ ]too[_ ]large|input is too long/i;
const NO_CREDIT = /insufficient_quota|credit balance/i;

/** What the two SDKs' errors have in common. */
interface SdkError {
  status?: number;
  code?: unknown;
  type?: unknown;
  headers?: Headers;
}

/** Sorts any failure of a request into what to do about it, and words the next step. */
export function explainFailure(error: unknown, { url, apiKey, model }: Endpoint): ModelError {
  const { status, code, type, headers } = error as SdkError;
  const host = new URL(url).host;
  const said = oneLine(messageOf(rootCause(error)));
  const detail = (apiKey ? said.replaceAll(apiKey, "[key]") : said).slice(0, 300);
  const clues = `${String(code)} ${String(type)} ${said}`;

  if (status === 401 || status === 403) {
    return new ModelError("denied", t`${host} refused the key (${detail}). Check the key and the provider.`);
  }
  if (status === 404) {
    return new ModelError(
      "denied",
      t`${host} does not serve ${model} at ${url} (${detail}). Check the model's name and the base URL.`,
    );
  }
  if (status === 402 || NO_CREDIT.test(clues)) {
    return new ModelError("denied", t`The account at ${host} has no credit left (${detail}). Check its billing.`);
  }
  if (status === 413 || OVERFLOW.test(clues)) {
    return new ModelError(
      "overflow",
      t`${host} found the request too large (${detail}). Set KANZAKI_CONTEXT_TOKENS to the model's window.`,
    );
  }
  if (status === undefined) {
    return new ModelError(
      "transient",
      t`The connection to ${host} failed (${detail}). Check the network and the server, then review again.`,
    );
  }
  if (status === 408 || status === 409 || status === 429 || status >= 500) {
    const message = t`${host} is busy or failing (${detail}). Review again later, or lower KANZAKI_CONCURRENCY.`;
    return new ModelError("transient", message, secondsUntil(headers?.get("retry-after")));
  }
  return new ModelError(
    "failed",
    t`${host} rejected the request (${detail}). Check that ${model} supports structured output.`,
  );
}

function rootCause(error: unknown): unknown {
  const cause = error instanceof AggregateError ? (error.errors[0] as unknown) : (error as Error).cause;
  return cause instanceof Error ? rootCause(cause) : error;
}

/** Retry-After holds either seconds or a date. */
function secondsUntil(retryAfter: string | null | undefined): number | undefined {
  const seconds = /^[\d.]+$/.test(retryAfter ?? "")
    ? Number(retryAfter)
    : (Date.parse(retryAfter ?? "") - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(seconds, 0);
}

/** A stream without its final event may hold any part of a reply. */
export function brokenStream(): Error {
  return new Error(t`the reply ended early`);
}
