import { t } from "@vscode/l10n";
import { isLoopback, issuerOf, parseUrl, type Choices } from "./choices";
import type { Credentials } from "./credentials";
import type { Effort } from "./model";
import { BY_DEFAULT, chooseProvider, FROM_LOGIN, givenSources, sourcesFor, firstSetting } from "./precedence";
import type { Origin, SettingsSource, WithOrigin } from "./precedence";
import { PROVIDERS, type Api, type Provider } from "./providers";

export type { Choices } from "./choices";

/** The model that is in effect. */
export interface Endpoint {
  provider: Provider;
  api: Api;
  url: string;
  /** A Chat Completions server on this machine or its own network, such as Ollama. */
  isLocal: boolean;
  model: string;
  apiKey: string | undefined;
  /** Set when a ChatGPT plan pays in place of a key. */
  chatGpt: { email?: string } | undefined;
  slots: number;
  contextTokens: number;
  timeoutSeconds: number;
  /** Set when the user chose one effort for every task. */
  effort: Effort | undefined;
  origins: Record<
    "provider" | "url" | "model" | "access" | "slots" | "contextTokens" | "timeoutSeconds" | "effort",
    Origin
  >;
  /** Why no request can be made, with the next step. */
  unavailable: string | undefined;
}

/** How a model is reached, with the defaults that go with that way. */
interface Route extends Pick<Endpoint, "api" | "model" | "slots" | "contextTokens"> {
  url: WithOrigin<string>;
  chatGpt?: Endpoint["chatGpt"];
  unavailable?: string;
}

const HOSTED = { slots: 8, contextTokens: 200_000 };
/** A plan's limits are lower than a key's, and each request of the Claude CLI is a process. */
const SUBSCRIPTION = { ...HOSTED, slots: 4 };
const OLLAMA_PORT = "11434";
/** A private address, a name with no domain, or a name in a private domain. */
const PRIVATE_HOST = /^(10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|^[\w-]+$|\.(local|lan|internal)$/;

/** Where requests go, or nothing when no key, server or login is set up. */
export function resolveEndpoint(
  flags: Choices,
  env: NodeJS.ProcessEnv,
  stored?: Credentials,
  dotEnv: NodeJS.ProcessEnv = {},
): Endpoint | undefined {
  const given = givenSources(flags, env, dotEnv);
  if (!stored && !firstSetting(given, "apiKey") && !firstSetting(given, "baseUrl")) {
    return undefined;
  }
  const provider = chooseProvider(given, stored);
  const sources = sourcesFor(provider.value, given, stored);
  const route = routeTo(provider.value, sources, env, stored);

  const apiKey = firstSetting(sources, "apiKey");
  const model = firstSetting(sources, "model");
  const slots = firstSetting(sources, "concurrency");
  const contextTokens = firstSetting(sources, "contextTokens");
  const timeout = firstSetting(sources, "timeout");
  const effort = firstSetting(sources, "effort");
  return {
    provider: provider.value,
    api: route.api,
    url: route.url.value,
    isLocal: route.api === "chat" && isNearby(new URL(route.url.value)),
    model: model?.value ?? route.model,
    apiKey: apiKey?.value,
    chatGpt: route.chatGpt,
    slots: slots?.value ?? route.slots,
    contextTokens: contextTokens?.value ?? route.contextTokens,
    timeoutSeconds: timeout?.value ?? 120,
    effort: effort?.value === "auto" ? undefined : effort?.value,
    origins: {
      provider: provider.origin,
      url: route.url.origin,
      model: model?.origin ?? BY_DEFAULT,
      access: apiKey?.origin ?? (route.chatGpt || route.api === "claude-cli" ? FROM_LOGIN : BY_DEFAULT),
      slots: slots?.origin ?? BY_DEFAULT,
      contextTokens: contextTokens?.origin ?? BY_DEFAULT,
      timeoutSeconds: timeout?.origin ?? BY_DEFAULT,
      effort: effort?.origin ?? BY_DEFAULT,
    },
    unavailable: route.unavailable,
  };
}

function routeTo(provider: Provider, sources: SettingsSource[], env: NodeJS.ProcessEnv, stored?: Credentials): Route {
  const baseUrl = firstSetting(sources, "baseUrl");
  const apiKey = firstSetting(sources, "apiKey");
  if (baseUrl) {
    return routeToServer(provider, baseUrl, apiKey);
  }

  const direct = routeToProvider(provider, env);
  const login = stored?.provider === provider ? stored : undefined;
  if (apiKey) {
    return direct;
  }
  if (login?.useClaudeCli) {
    return { ...direct, ...SUBSCRIPTION, api: "claude-cli", model: "sonnet" };
  }
  if (login?.chatGpt) {
    const { resource, email } = login.chatGpt;
    return { ...direct, ...SUBSCRIPTION, url: { value: resource, origin: FROM_LOGIN }, chatGpt: { email } };
  }
  const unavailable = login?.oauthToken
    ? t`The saved ChatGPT sign-in was issued to another program. Run kanzaki login --use-chatgpt to sign in again.`
    : t`There is no key for ${provider}, and no other provider's key is sent to it. Run kanzaki login --provider ${provider}.`;
  return { ...direct, unavailable };
}

function routeToProvider(provider: Provider, env: NodeJS.ProcessEnv): Route {
  const { api, model, url, urlVariable } = PROVIDERS[provider];
  const gateway = env[urlVariable]?.trim();
  return {
    ...HOSTED,
    api,
    model,
    url: gateway
      ? { value: parseUrl(gateway, urlVariable), origin: { place: "environment", variable: urlVariable } }
      : { value: url, origin: BY_DEFAULT },
  };
}

function routeToServer(provider: Provider, url: WithOrigin<string>, apiKey: WithOrigin<string> | undefined): Route {
  // A provider's key with a saved server: it is unclear which is meant, and a guess could leak the key or the code.
  const strayKeyOf = url.origin.place === "login" && apiKey?.origin.place !== "login" && issuerOf(apiKey?.value);
  return {
    ...capacityOfServer(new URL(url.value)),
    api: PROVIDERS[provider].serverApi,
    model: PROVIDERS[provider].model,
    url,
    unavailable: strayKeyOf
      ? t`The key is one from ${strayKeyOf}, but the saved login is for ${url.value}. Set KANZAKI_PROVIDER or KANZAKI_BASE_URL to say which is meant.`
      : undefined,
  };
}

function isNearby(url: URL): boolean {
  return isLoopback(url) || url.port === OLLAMA_PORT || PRIVATE_HOST.test(url.hostname);
}

/** Ollama cuts a prompt that is too long and says nothing, so its smallest default is assumed. Others refuse it. */
function capacityOfServer(url: URL): Pick<Endpoint, "slots" | "contextTokens"> {
  if (url.port === OLLAMA_PORT) {
    return { slots: 1, contextTokens: 4096 };
  }
  return isLoopback(url) ? { slots: 1, contextTokens: 8192 } : { slots: 4, contextTokens: 128_000 };
}
