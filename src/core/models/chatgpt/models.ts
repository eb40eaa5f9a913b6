import * as z from "zod/mini";
import { query, type Server } from "../local/queries";
import { freshAccessToken } from "./tokens";

const catalogShape = z.object({ models: z.array(z.object({ slug: z.string(), visibility: z.optional(z.string()) })) });

/** The models that an account's plan offers, in OpenAI's order. It is empty when OpenAI does not say. */
export async function listPlanModels(account: Server): Promise<string[]> {
  const catalog = await query(account, "models", catalogShape);
  return (catalog?.models ?? []).filter(({ visibility }) => visibility === "list").map(({ slug }) => slug);
}

/** For the saved sign-in. If it cannot be renewed, the next request says why. */
export async function listSavedPlanModels(url: string, env: NodeJS.ProcessEnv): Promise<string[]> {
  const apiKey = await freshAccessToken(url, env).catch(() => undefined);
  return apiKey ? listPlanModels({ url, apiKey }) : [];
}
