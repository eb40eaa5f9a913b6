import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import type { Credentials } from "./credentials";

export const PROVIDERS = {
  openai: { api: "responses", model: "gpt-6.2-sol", url: "https://api.openai.com/v1", urlVariable: "OPENAI_BASE_URL" },
  anthropic: {
    api: "messages",
    model: "claude-sonnet-5-6",
    url: "https://api.anthropic.com",
    urlVariable: "ANTHROPIC_BASE_URL",
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

/** Each choice, with the variable that sets it. A flag or an editor setting wins over the variable. */
export const VARIABLES = {
  provider: "KANZAKI_PROVIDER",
  model: "KANZAKI_MODEL",
  apiKey: "KANZAKI_API_KEY",
  baseUrl: "KANZAKI_BASE_URL",
  concurrency: "KANZAKI_CONCURRENCY",
  contextTokens: "KANZAKI_CONTEXT_TOKENS",
  timeout: "KANZAKI_TIMEOUT",
} as const;

export type Choices = Partial<Record<keyof typeof VARIABLES, string>>;

export interface Endpoint {
  api: "responses" | "chat" | "messages";
  url: string;
  model: string;
  apiKey: string | undefined;
  slots: number;
  contextTokens: number;
  timeoutSeconds: number;
}

const OLLAMA_PORT = "11434";

/** Where requests go, or nothing when no key or server is set up. */
export function resolveEndpoint(flags: Choices, env: NodeJS.ProcessEnv, stored?: Credentials): Endpoint | undefined {
  const chosen = (name: keyof Choices) => firstSet(flags[name], env[VARIABLES[name]]);
  const count = (name: keyof Choices, least: number) => parseCount(chosen(name), VARIABLES[name], least);

  const baseUrl = chosen("baseUrl");
  const provider = parseProvider(chosen("provider")) ?? (baseUrl ? "openai" : likelyProvider(chosen("apiKey"), stored));
  const defaults = PROVIDERS[provider];
  const apiKey = firstSet(chosen("apiKey"), stored?.provider === provider ? stored.apiKey : undefined);
  const url = parseUrl(baseUrl ?? firstSet(env[defaults.urlVariable]) ?? defaults.url);
  const capacity = baseUrl ? capacityOfServer(url) : { slots: 8, contextTokens: 200_000 };

  const endpoint: Endpoint = {
    // Servers other than OpenAI's own enforce a schema on Chat Completions only.
    api: baseUrl && provider === "openai" ? "chat" : defaults.api,
    url: url.href.replace(/\/+$/, ""),
    model: chosen("model") ?? defaults.model,
    apiKey,
    slots: count("concurrency", 1) ?? capacity.slots,
    contextTokens: count("contextTokens", 2000) ?? capacity.contextTokens,
    timeoutSeconds: count("timeout", 1) ?? 120,
  };
  return (apiKey ?? baseUrl) ? endpoint : undefined;
}

function firstSet(...values: (string | undefined)[]): string | undefined {
  return values.map((value) => value?.trim()).find((value) => value);
}

/** A key's prefix says whose it is, so that a forgotten provider does not send it to the other. */
function likelyProvider(apiKey: string | undefined, stored: Credentials | undefined): Provider {
  if (apiKey?.startsWith("sk-")) {
    return apiKey.startsWith("sk-ant-") ? "anthropic" : "openai";
  }
  return stored?.provider ?? "openai";
}

/** Ollama cuts a prompt that is too long and says nothing, so its smallest default is assumed. Others refuse it. */
function capacityOfServer({ hostname, port }: URL): Pick<Endpoint, "slots" | "contextTokens"> {
  if (port === OLLAMA_PORT) {
    return { slots: 1, contextTokens: 4096 };
  }
  const isLoopback = /^((.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);
  return isLoopback ? { slots: 1, contextTokens: 8192 } : { slots: 4, contextTokens: 128_000 };
}

function parseProvider(name: string | undefined): Provider | undefined {
  if (name !== undefined && !Object.hasOwn(PROVIDERS, name.toLowerCase())) {
    throw new KanzakiError(
      "bad-input",
      t`"${name}" is not a provider. Use openai or anthropic; for another server, set KANZAKI_BASE_URL.`,
    );
  }
  return name?.toLowerCase() as Provider | undefined;
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new KanzakiError(
      "bad-input",
      t`The base URL is not valid. Write it as http://localhost:11434/v1, with no password in it.`,
    );
  }
  return url;
}

function parseCount(text: string | undefined, name: string, least: number): number | undefined {
  if (text !== undefined && !(/^\d+$/.test(text) && Number(text) >= least)) {
    throw new KanzakiError(
      "bad-input",
      t`${name} (or its flag or setting) is "${text}". Use a whole number, ${least} or more.`,
    );
  }
  return text === undefined ? undefined : Number(text);
}
