// Asks a server which models it has, and with what window it runs one. No query holds any of the user's code.
import * as z from "zod/mini";
import { parseJson } from "../../system/json";
import type { Endpoint } from "../endpoint";
import { fetchFor } from "../transport";

export interface Server extends Pick<Endpoint, "url" | "apiKey"> {
  signal?: AbortSignal;
}

export interface ServedModel {
  name: string;
  /** The window that it runs with, which is often far below what it was trained for. */
  window?: number;
}

const QUERY_SECONDS = 5;

const tokens = z.catch(z.optional(z.int().check(z.positive())), undefined);
const listShape = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      /** vLLM */
      max_model_len: tokens,
      /** llama.cpp */
      meta: z.nullish(z.object({ n_ctx: tokens })),
      /** LM Studio 0.3 */
      loaded_context_length: tokens,
    }),
  ),
});
const lmStudioShape = z.object({
  models: z.array(
    z.object({ loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: tokens }) })) }),
  ),
});
const ollamaShape = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const llamaCppShape = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });

/** The models that can chat. It is empty when the server does not say. */
export async function listModels(server: Server, path = "models"): Promise<ServedModel[]> {
  const list = await query(server, path, listShape);
  return (list?.data ?? [])
    .filter(({ id }) => !/embed/i.test(id))
    .map((it) => ({ name: it.id, window: it.max_model_len ?? it.meta?.n_ctx ?? it.loaded_context_length }));
}

/** The models that LM Studio has in memory. It is empty for any other server. */
export async function loadedInLmStudio(server: Server): Promise<ServedModel[]> {
  const list = await query(server, "../api/v1/models", lmStudioShape);
  const models = list
    ? list.models.flatMap((it) => it.loaded_instances).map((it) => ({ name: it.id, window: it.config.context_length }))
    : await listModels(server, "../api/v0/models");
  return models.filter(({ name, window }) => window && !/embed/i.test(name));
}

/** Ollama decides on a window as it loads a model, so this loads it, as the next request would. */
export async function windowInOllama(server: Server, model: string, loadSeconds: number): Promise<number | undefined> {
  const listLoaded = () => query(server, "../api/ps", ollamaShape);
  if (!(await listLoaded())) {
    return undefined;
  }
  // A model that is in memory is loaded too, because another program may have asked for another window.
  await query(server, "../api/generate", z.unknown(), { body: { model }, seconds: loadSeconds });
  const names = [model, `${model}:latest`].map((it) => it.toLowerCase());
  return (await listLoaded())?.models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length;
}

/** For a llama.cpp that does not list the window, or is asked for a name that it does not list. */
export async function windowInLlamaCpp(server: Server, model: string): Promise<number | undefined> {
  const properties = await query(server, `../props?model=${encodeURIComponent(model)}`, llamaCppShape);
  return properties?.default_generation_settings.n_ctx;
}

/** Resolves to nothing on any failure, since the request that follows explains it better. Rejects when cancelled. */
export async function query<Shape extends z.ZodMiniType>(
  { url, apiKey, signal }: Server,
  path: string,
  shape: Shape,
  { body, seconds = QUERY_SECONDS }: { body?: object; seconds?: number } = {},
): Promise<z.output<Shape> | undefined> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), seconds * 1000);
  try {
    const send = await fetchFor(url, seconds);
    const response = await send(new URL(path, `${url}/`).href, {
      method: body ? "POST" : "GET",
      body: body && JSON.stringify(body),
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      // A redirect would carry the key to a host that the user never chose.
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
    });
    return parseJson(await response.text(), shape);
  } catch {
    signal?.throwIfAborted();
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
