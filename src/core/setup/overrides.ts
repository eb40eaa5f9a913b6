import type { Credentials } from "../models/credentials";
import { resolveEndpoint, type Endpoint } from "../models/endpoint";
import { describeOrigin } from "./status";

/** The variables that make the model in effect another than the one that a login asks for. */
export function overridesOf(login: Credentials, endpoint: Endpoint): string[] {
  const wanted = resolveEndpoint({}, {}, login);
  const origins = (["provider", "url", "model", "apiKey"] as const)
    .filter((field) => endpoint[field] !== wanted?.[field])
    // Where the Claude CLI sends a request is its own affair.
    .filter((field) => field !== "url" || endpoint.api !== "claude-cli")
    .map((field) => endpoint.origins[field === "apiKey" ? "access" : field])
    .filter(({ place }) => place !== "login" && place !== "default");
  return [...new Set(origins.map(describeOrigin))];
}
