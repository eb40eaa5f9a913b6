import type { Credentials } from "../models/credentials";
import { resolveEndpoint, type Endpoint } from "../models/endpoint";
import { describeOrigin } from "./status";

/** The flags and variables that override a login, so that the user can be told about them. */
export function overridesOf(login: Credentials, endpoint: Endpoint): string[] {
  const wanted = resolveEndpoint({}, {}, login);
  const origins = (["provider", "url", "model", "apiKey"] as const)
    .filter((field) => endpoint[field] !== wanted?.[field])
    // The Claude CLI chooses its own URL.
    .filter((field) => field !== "url" || endpoint.api !== "claude-cli")
    .map((field) => endpoint.origins[field === "apiKey" ? "access" : field])
    .filter(({ place }) => place !== "login" && place !== "server" && place !== "default");
  return [...new Set(origins.map(describeOrigin))];
}
