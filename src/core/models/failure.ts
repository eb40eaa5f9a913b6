import { t } from "@vscode/l10n";
import { oneLine } from "../text/printable";
import type { Endpoint } from "./endpoint";
import { ModelError, type FailureKind } from "./model";
import { refusalIn, type Refusal } from "./refusal";

/** Services disagree on statuses: a bad key or a spend limit may be a 400. So their words come first. */
const WORDS = {
  content:
    /content[_ ](filter|policy|management|exists risk)|moderation|flagged|guardrail|invalid_prompt|bio_policy|policy_violation|prohibited_content|data_inspection/i,
  noCredit:
    /insufficient[_ ](quota|balance|credit)|credit[_ ]balance|credits are depleted|(?<!not your )(usage|spend|spending|billing|key)[_ ](hard[_ ])?(limit|cap)|budget[_ ](has been )?exceeded|PerDay/i,
  badKey:
    /(invalid|incorrect|valid)[_ ](x-)?api[_ -]?key|api[_ ]key[_ ](is )?(not valid|invalid|expired)|authentication_error/i,
  noModel: /model[_ ]not[_ ](found|exist)|not a valid model|(invalid|unknown)[_ ]model/i,
  /** Also sent with 429, for one request above the account's tokens per minute. No wait would help. */
  tooLarge: /request[_ ]too[_ ]large/i,
  overflow:
    /context[_ ](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens|input token count|maximum prompt length/i,
  limited: /rate[_ ]?limit|too[_ ]many[_ ]requests|resource_exhausted|overloaded|throttl/i,
  failing: /server_error|api_error/i,
  untrusted: /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_/,
};
/** Local servers take any word for a key, and hiding "x" would garble the message. */
const MIN_SECRET_LENGTH = 8;

export type Cause = Exclude<keyof typeof WORDS, "tooLarge"> | "forbidden" | "notAnApi" | "rejected" | "connection";

export function causeOf({ status, clues, isWebPage, waitSeconds }: Refusal): Cause {
  const says = (words: keyof typeof WORDS) => WORDS[words].test(clues);
  const tests: [Cause, boolean][] = [
    ["notAnApi", isWebPage && status < 500 && ![401, 403, 408, 413, 429].includes(status)],
    ["content", status !== 429 && status < 500 && says("content")],
    ["noCredit", says("noCredit") || (status === 402 && waitSeconds === undefined)],
    ["badKey", status === 401 || says("badKey")],
    ["overflow", status === 413 || says("tooLarge") || (status !== 429 && !says("limited") && says("overflow"))],
    ["limited", [402, 429, 529].includes(status) || says("limited")],
    ["forbidden", status === 403],
    ["noModel", [404, 405].includes(status) || (status >= 300 && status < 400) || says("noModel")],
    ["failing", [408, 409].includes(status) || status >= 500 || (status < 300 && says("failing"))],
    ["rejected", status >= 400 || (status === 0 && /invalid_request/.test(clues))],
    ["notAnApi", status !== 0],
    ["untrusted", says("untrusted")],
  ];
  return tests.find(([, holds]) => holds)?.[0] ?? "connection";
}

/** Turns any failure of a request into a `ModelError`, whose message has the server's words and the next step. */
export function explainFailure(error: unknown, endpoint: Endpoint): ModelError {
  if (error instanceof ModelError) {
    return error;
  }
  const { url, apiKey, model } = endpoint;
  const host = new URL(url).host;
  const refusal = refusalIn(error);
  const detail = quoteServer(refusal.said, endpoint);

  const explanations: Record<Cause, [FailureKind, string]> = {
    notAnApi: [
      "denied",
      t`${url} did not answer as a model's API does (${detail}). Check the base URL: most end in /v1.`,
    ],
    content: [
      "failed",
      t`${host} refused what the request holds (${detail}). Use another model, or list the file in .kanzaki/ignore.`,
    ],
    noCredit: [
      "denied",
      t`The account at ${host} has no credit left, or has reached a limit (${detail}). Check its billing or its plan's usage.`,
    ],
    badKey: ["denied", explainBadKey(endpoint, host, detail)],
    forbidden: [
      "denied",
      apiKey
        ? t`${host} does not allow the request (${detail}). Check that this key or account may use ${model} from here.`
        : explainBadKey(endpoint, host, detail),
    ],
    noModel: [
      "denied",
      t`${host} does not serve ${model} at ${url} (${detail}). Check the model's name and the base URL.`,
    ],
    overflow: [
      "overflow",
      t`${host} found the request too large (${detail}). Set KANZAKI_CONTEXT_TOKENS to the model's window.`,
    ],
    limited: [
      "limited",
      t`${host} takes no more requests for now (${detail}). Try again later, or lower KANZAKI_CONCURRENCY.`,
    ],
    failing: ["transient", t`${host} is busy or failing (${detail}). Try again later, or lower KANZAKI_CONCURRENCY.`],
    rejected: ["failed", t`${host} rejected the request (${detail}). If that names no cause, use another model.`],
    untrusted: [
      "denied",
      t`The certificate of ${host} is not trusted (${detail}). For a private CA, set NODE_EXTRA_CA_CERTS to its file.`,
    ],
    connection: [
      "transient",
      t`The connection to ${host} failed (${detail}). Check the network, any proxy and the server, then try again.`,
    ],
  };
  return new ModelError(...explanations[causeOf(refusal)], refusal.waitSeconds);
}

/** A server's words, made fit for a message: one short line, without the key. */
export function quoteServer(words: string, { apiKey = "" }: Endpoint): string {
  return oneLine(apiKey.length < MIN_SECRET_LENGTH ? words : words.replaceAll(apiKey, "[key]")).slice(0, 300);
}

function explainBadKey({ api, apiKey, chatGpt }: Endpoint, host: string, detail: string): string {
  if (api === "claude-cli") {
    return t`The Claude CLI is not signed in (${detail}). Run claude auth login.`;
  }
  if (chatGpt) {
    return t`${host} refused the ChatGPT sign-in (${detail}). Run kanzaki login --use-chatgpt.`;
  }
  return apiKey
    ? t`${host} refused the key (${detail}). Run kanzaki status to see which key is in effect.`
    : t`${host} asks for a key (${detail}). Set KANZAKI_API_KEY, or save one with kanzaki login or Choose Model in the editor.`;
}

/** For a stream that ends without its final event, since the reply may be incomplete. */
export function brokenStream(): Error {
  return new Error(t`the reply ended early`);
}
