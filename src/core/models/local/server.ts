// A local server knows its own model and window, so the user need not. What it said is remembered, because a review
// must find its cached verdicts with no request.
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { Cache } from "../../storage/cache";
import { ownFolder } from "../../system/home";
import { oneLine, printable } from "../../text/printable";
import { connect } from "../connect";
import type { Endpoint } from "../endpoint";
import { ModelError, type Model } from "../model";
import type { Origin } from "../precedence";

const FROM_SERVER: Origin = { place: "server" };
const MOST_NAMES = 10;
/** A server is silent while it reads a prompt, and a slow one reads about this many tokens in a second. */
const TOKENS_PER_SECOND = 100;
const LONGEST_TIMEOUT_SECONDS = 600;

const factsShape = z.object({ model: z.optional(z.string()), window: z.optional(z.number()) });
type Facts = z.output<typeof factsShape>;

const storeOf = (env: NodeJS.ProcessEnv) => new Cache(join(ownFolder(env), "servers"));
const isOpen = ({ place }: Origin) => place === "default" || place === "server";

/** Like `connect`. If a local server can fill in what the user left open, the model has `refresh` to ask it. */
export function connectWithRefresh(endpoint: Endpoint, env: NodeJS.ProcessEnv): Model {
  let model = connect(endpoint, env);
  if (!hasOpenFacts(endpoint)) {
    return model;
  }
  /** The server's models, if the one in use is not among them. Some servers take any name, so it is tried first. */
  let others: string[] = [];
  return {
    ...model,
    ask: (prompt, call) =>
      model.ask(prompt, call).catch((error: unknown) => {
        const isRefused = error instanceof ModelError && error.kind === "denied" && others.length > 0;
        throw isRefused ? new ModelError("denied", t`${error.message} The server has: ${listNames(others)}`) : error;
      }),
    async refresh(signal) {
      const { endpoint: current, names } = await askServer(endpoint, env, signal);
      others = names.includes(current.model) ? [] : names;
      model = connect(current, env);
      const { id, name, contextTokens, timeoutSeconds, unavailable } = model;
      return { id, name, contextTokens, timeoutSeconds, unavailable };
    },
  };
}

/** With the model and the window that its server last gave. This makes no request. */
export function asLastSeen(endpoint: Endpoint, env: NodeJS.ProcessEnv): Endpoint {
  const facts = hasOpenFacts(endpoint) ? storeOf(env).get(keyOf(endpoint), factsShape) : undefined;
  return facts ? withFacts(endpoint, facts) : endpoint;
}

/** With the model and the window that its server gives now, and the names of all its models. */
export async function askServer(
  endpoint: Endpoint,
  env: NodeJS.ProcessEnv,
  signal?: AbortSignal,
): Promise<{ endpoint: Endpoint; names: string[] }> {
  if (!endpoint.isLocal || endpoint.unavailable !== undefined) {
    return { endpoint, names: [] };
  }
  const { listModels, loadedInLmStudio, windowInLlamaCpp, windowInOllama } = await import("./queries");
  const server = { ...endpoint, signal };
  const listed = await listModels(server);
  const names = listed.map(({ name }) => name);
  if (names.length === 0) {
    return { endpoint, names };
  }

  const loaded = listed.some(({ window }) => window) ? [] : await loadedInLmStudio(server);
  const candidates = loaded.length > 0 ? loaded.map(({ name }) => name) : names;
  const model = isOpen(endpoint.origins.model) ? chooseAmong(candidates, endpoint.model) : endpoint.model;
  if (model === undefined) {
    const unavailable = t`${new URL(endpoint.url).host} has several models: ${listNames(names)}. Name one in KANZAKI_MODEL.`;
    return { endpoint: { ...endpoint, unavailable }, names };
  }

  const window = isOpen(endpoint.origins.contextTokens)
    ? ([...listed, ...loaded].find((it) => it.name === model && it.window)?.window ??
      (await windowInOllama(server, model, LONGEST_TIMEOUT_SECONDS)) ??
      (await windowInLlamaCpp(server, model)))
    : undefined;

  const store = storeOf(env);
  const last = store.get(keyOf(endpoint), factsShape);
  const facts = { model, window: window ?? (last?.model === model ? last.window : undefined) };
  store.set(keyOf(endpoint), facts);
  store.save();
  return { endpoint: withFacts(endpoint, facts), names };
}

export function listNames(names: string[]): string {
  return printable(oneLine([...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ["…"] : [])].join(", ")));
}

/** The model in use stays, so that installing another one changes nothing. */
function chooseAmong(names: string[], inUse: string): string | undefined {
  return names.length === 1 ? names[0] : names.find((name) => name === inUse);
}

function hasOpenFacts({ isLocal, origins }: Endpoint): boolean {
  return isLocal && (isOpen(origins.model) || isOpen(origins.contextTokens));
}

function keyOf({ url, model, origins }: Endpoint) {
  return { page: "local", entry: isOpen(origins.model) ? url : `${url} ${model}` };
}

/** What the user chose always wins. */
function withFacts(endpoint: Endpoint, { model, window }: Facts): Endpoint {
  const filled = { ...endpoint, origins: { ...endpoint.origins } };
  const { origins } = filled;
  if (model !== undefined && isOpen(origins.model)) {
    filled.model = model;
    origins.model = FROM_SERVER;
  }
  if (window !== undefined && isOpen(origins.contextTokens)) {
    filled.contextTokens = window;
    origins.contextTokens = FROM_SERVER;
  }
  if (window !== undefined && isOpen(origins.timeoutSeconds)) {
    const toRead = Math.min(Math.ceil(filled.contextTokens / TOKENS_PER_SECOND), LONGEST_TIMEOUT_SECONDS);
    filled.timeoutSeconds = Math.max(endpoint.timeoutSeconds, toRead);
  }
  return filled;
}
