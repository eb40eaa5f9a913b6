import * as oidc from "openid-client";
import { messageOf } from "../../system/error";
import { oneLine } from "../../text/printable";
import { isLoopback } from "../choices";
import type { ChatGptTokens } from "../credentials";
import { rootCause } from "../refusal";
import { fetchFor } from "../transport";

const ASSUMED_LIFETIME_SECONDS = 3600;

/** OpenAI's sign-in for other programs: https://developers.openai.com/siwc */
export function clientOf({ issuer, clientId }: Pick<ChatGptTokens, "issuer" | "clientId">): oidc.Configuration {
  const server = {
    issuer,
    authorization_endpoint: `${issuer}/api/accounts/authorize`,
    token_endpoint: `${issuer}/api/accounts/oauth/token`,
    revocation_endpoint: `${issuer}/api/accounts/oauth/revoke`,
    jwks_uri: `${issuer}/.well-known/jwks.json`,
  };
  const client = new oidc.Configuration(server, clientId, undefined, oidc.None());
  client[oidc.customFetch] = async (url, init) => (await fetchFor(url))(url, init);
  if (isLoopback(new URL(issuer))) {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- It is marked so only to stand out.
    oidc.allowInsecureRequests(client);
  }
  return client;
}

export function expiryOf({ expires_in = ASSUMED_LIFETIME_SECONDS }: oidc.TokenEndpointResponse): string {
  return new Date(Date.now() + expires_in * 1000).toISOString();
}

export function detailOf(error: unknown): string {
  const isAnswer = error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
  return oneLine(isAnswer ? (error.error_description ?? error.error) : messageOf(rootCause(error))).slice(0, 300);
}
