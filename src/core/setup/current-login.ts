import { VARIABLES } from "../models/choices";
import type { Credentials } from "../models/credentials";
import type { Endpoint } from "../models/endpoint";

/** The endpoint in effect as a login, so that one part of it can be changed. Nothing for a subscription. */
export function currentLogin(endpoint: Endpoint | undefined): Credentials | undefined {
  if (!endpoint || endpoint.chatGpt || endpoint.api === "claude-cli") {
    return undefined;
  }
  const { provider, url, apiKey, model, origins } = endpoint;
  const saved = <Name extends "slots" | "contextTokens" | "timeoutSeconds" | "effort">(name: Name) =>
    origins[name].place === "login" ? endpoint[name] : undefined;
  return {
    provider,
    apiKey,
    // Wherever the address came from, a server's key must stay tied to it.
    baseUrl: origins.url.variable === VARIABLES.baseUrl ? url : undefined,
    model: origins.model.place === "login" || origins.model.place === "flag" ? model : undefined,
    concurrency: saved("slots"),
    contextTokens: saved("contextTokens"),
    timeout: saved("timeoutSeconds"),
    effort: saved("effort"),
  };
}
