import { t } from "@vscode/l10n";
import type { Endpoint } from "../models/endpoint";
import type { Origin } from "../models/precedence";

export interface StatusRow {
  label: string;
  value: string;
  /** Where the value came from. */
  from: string;
}

/** The end of a shorter key would give too much of it away. */
const MIN_KEY_LENGTH_FOR_HINT = 20;

/** The rows of `kanzaki status`. They never show a whole key. */
export function describeEndpoint(endpoint: Endpoint): StatusRow[] {
  const { provider, model, url, slots, contextTokens, timeoutSeconds, origins } = endpoint;
  const row = (label: string, value: string, origin: Origin) => ({ label, value, from: describeOrigin(origin) });
  return [
    row(t`Provider`, provider, origins.provider),
    row(t`Model`, model, origins.model),
    endpoint.api === "claude-cli"
      ? row(t`Endpoint`, t`the one that the Claude CLI uses`, origins.access)
      : row(t`Endpoint`, url, origins.url),
    row(t`Access`, describeAccess(endpoint), origins.access),
    row(t`Window`, t`${contextTokens} tokens`, origins.contextTokens),
    row(t`Concurrency`, String(slots), origins.slots),
    row(t`Timeout`, t`${timeoutSeconds} s`, origins.timeoutSeconds),
    row(t`Effort`, endpoint.effort ?? "auto", origins.effort),
  ];
}

function describeAccess({ api, apiKey, chatGpt }: Endpoint): string {
  if (api === "claude-cli") {
    return t`the Claude CLI's own sign-in`;
  }
  if (chatGpt) {
    return chatGpt.email ? t`ChatGPT, as ${chatGpt.email}` : "ChatGPT";
  }
  if (!apiKey) {
    return t`no key`;
  }
  return apiKey.length < MIN_KEY_LENGTH_FOR_HINT ? t`a key` : t`a key ending in ${apiKey.slice(-4)}`;
}

export function describeOrigin({ place, variable = "" }: Origin): string {
  const descriptions = {
    flag: t`a flag or setting`,
    environment: t`${variable} in the environment`,
    ".env": t`${variable} in .env`,
    login: t`the saved login`,
    server: t`the server`,
    default: t`the default`,
  };
  return descriptions[place];
}
