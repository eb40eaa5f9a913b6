import { t } from "@vscode/l10n";
import { messageOf } from "../system/error";
import { oneLine } from "../text/printable";
import type { Endpoint } from "./endpoint";
import { ModelError } from "./model";

const OVERFLOW = /context[_ ](length|size|window)|(prompt|input) is too long|too many (input )?tokens/i;
/** Also sent with 429, for one request above the account's tokens per minute. No wait would help. */
const TOO_LARGE = /request[_ ]too[_ ]large/i;
const NO_CREDIT = /insufficient_quota|credit balance|usage_limit_exceeded/i;
/** As reported inside a stream, which has no status of its own. */
const BUSY = /overloaded|rate_limit|server_error|api_error/i;
const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_/;
/** Local servers take any word for a key, and hiding "x" would garble the message. */
const MIN_SECRET_LENGTH = 8;

/** What the SDKs' and the Claude CLI's errors have in common. */
interface RequestError {
  status?: number;
  code?: unknown;
  type?: unknown;
  headers?: Headers;
}

/** Turns any failure of a request into a `ModelError`, whose message gives the next step. */
export function explainFailure(error: unknown, endpoint: Endpoint): ModelError {
  if (error instanceof ModelError) {
    return error;
  }
  const { url, apiKey = "", model } = endpoint;
  const { status = 0, code, type, headers } = error as RequestError;
  const host = new URL(url).host;
  const cause = rootCause(error);
  const said = oneLine(messageOf(cause));
  const detail = (apiKey.length < MIN_SECRET_LENGTH ? said : said.replaceAll(apiKey, "[key]")).slice(0, 300);
  const clues = `${String(code)} ${String(type)} ${said}`;

  if (status === 402 || NO_CREDIT.test(clues)) {
    return new ModelError(
      "denied",
      t`The account at ${host} has no credit left (${detail}). Check its billing or its plan's usage.`,
    );
  }
  if (status === 401 || status === 403) {
    return new ModelError("denied", refusal(endpoint, host, detail));
  }
  if (status === 404 || (status >= 300 && status < 400)) {
    return new ModelError(
      "denied",
      t`${host} does not serve ${model} at ${url} (${detail}). Check the model's name and the base URL.`,
    );
  }
  if (status === 413 || TOO_LARGE.test(clues) || (status !== 429 && OVERFLOW.test(clues))) {
    return new ModelError(
      "overflow",
      t`${host} found the request too large (${detail}). Set KANZAKI_CONTEXT_TOKENS to the model's window.`,
    );
  }
  if ([408, 409, 429].includes(status) || status >= 500 || (status === 0 && BUSY.test(clues))) {
    const message = t`${host} is busy or failing (${detail}). Review again later, or lower KANZAKI_CONCURRENCY.`;
    return new ModelError("transient", message, secondsUntil(headers?.get("retry-after")));
  }
  if (status !== 0) {
    return new ModelError(
      "failed",
      t`${host} rejected the request (${detail}). Check that ${model} supports structured output.`,
    );
  }
  if (UNTRUSTED.test(String((cause as RequestError).code))) {
    return new ModelError(
      "denied",
      t`The certificate of ${host} is not trusted (${detail}). For a private CA, set NODE_EXTRA_CA_CERTS to its file.`,
    );
  }
  return new ModelError(
    "transient",
    t`The connection to ${host} failed (${detail}). Check the network, any proxy and the server, then review again.`,
  );
}

function refusal({ api, apiKey, chatGpt }: Endpoint, host: string, detail: string): string {
  if (api === "claude-cli") {
    return t`The Claude CLI is not signed in (${detail}). Run claude auth login.`;
  }
  if (chatGpt) {
    return t`${host} refused the ChatGPT sign-in (${detail}). Run kanzaki login --use-chatgpt.`;
  }
  return apiKey
    ? t`${host} refused the key (${detail}). Run kanzaki status, or Choose Model in the editor, to see which key is in effect.`
    : t`${host} asks for a key (${detail}). Set KANZAKI_API_KEY, or save one with kanzaki login or Choose Model in the editor.`;
}

/** "fetch failed" says nothing; the error beneath it does. */
export function rootCause(error: unknown): unknown {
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

/** For a stream that ends without its final event, since the reply may be incomplete. */
export function brokenStream(): Error {
  return new Error(t`the reply ended early`);
}
