import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as oidc from "openid-client";
import { KanzakiError } from "../../system/error";
import { readIfPresent } from "../../system/files";
import { ownFolder } from "../../system/home";
import { writeAtomically } from "../../storage/write";
import { parseUrl } from "../choices";
import { PROVIDERS } from "../providers";
import { readCredentials, type ChatGptTokens } from "../credentials";
import { awaitCallback } from "./callback";
import { clientOf, detailOf, expiryOf } from "./client";

const ISSUER = "https://auth.openai.com";
const PLAN_SCOPE = "chatgpt.tokens.use.direct";
const SCOPE = `openid profile email offline_access resource.invoke ${PLAN_SCOPE}`;
/** Asks for a client id of this user's own, which comes back with the browser. */
const UNREGISTERED = "dynamic_agent_client";
const SIGN_IN_TIMEOUT_MS = 10 * 60_000;

export interface SignInOptions {
  /** The user's own, never a project's. */
  env: NodeJS.ProcessEnv;
  openBrowser: (url: string) => unknown;
  signal?: AbortSignal;
}

type Registration = Pick<ChatGptTokens, "issuer" | "resource" | "clientId">;

export async function signIn({ env, openBrowser, signal }: SignInOptions): Promise<ChatGptTokens> {
  const issuer = parseUrl(env.KANZAKI_CHATGPT_ISSUER || ISSUER, "KANZAKI_CHATGPT_ISSUER");
  const resource = parseUrl(env.KANZAKI_CHATGPT_API || PROVIDERS.openai.url, "KANZAKI_CHATGPT_API");
  const earlier = (await readCredentials(env)).credentials?.chatGpt;
  const clientId = earlier?.issuer === issuer ? earlier.clientId : UNREGISTERED;

  const checks = {
    expectedState: oidc.randomState(),
    expectedNonce: oidc.randomNonce(),
    pkceCodeVerifier: oidc.randomPKCECodeVerifier(),
  };
  const request = {
    scope: SCOPE,
    resource,
    state: checks.expectedState,
    nonce: checks.expectedNonce,
    code_challenge: await oidc.calculatePKCECodeChallenge(checks.pkceCodeVerifier),
    code_challenge_method: "S256",
    ext_agent_host_id: hostId(env),
    ...(clientId === UNREGISTERED && { agent_name_hint: "Kanzaki" }),
  };
  const send = (redirect_uri: string) =>
    openBrowser(oidc.buildAuthorizationUrl(clientOf({ issuer, clientId }), { ...request, redirect_uri }).href);

  try {
    const waiting = AbortSignal.any([AbortSignal.timeout(SIGN_IN_TIMEOUT_MS), ...(signal ? [signal] : [])]);
    const callback = await awaitCallback(checks.expectedState, send, waiting);
    const issuedId = clientId === UNREGISTERED ? callback.searchParams.get("client_id") : undefined;
    const tokens = await exchange(callback, { issuer, resource, clientId: issuedId || clientId }, checks);
    signal?.throwIfAborted();
    return tokens;
  } catch (error) {
    signal?.throwIfAborted();
    throw new KanzakiError(
      "bad-input",
      t`The ChatGPT sign-in failed (${detailOf(error)}). Try again; to change account, run kanzaki logout first.`,
    );
  }
}

async function exchange(callback: URL, registration: Registration, checks: oidc.AuthorizationCodeGrantChecks) {
  const client = clientOf(registration);
  oidc.enableNonRepudiationChecks(client);
  const grant = await oidc.authorizationCodeGrant(client, callback, checks, { resource: registration.resource });
  if (!grant.refresh_token || !(grant.scope ?? SCOPE).split(" ").includes(PLAN_SCOPE)) {
    throw new Error(t`Kanzaki was not allowed to use the account's plan`);
  }

  const email = grant.claims()?.email;
  return {
    ...registration,
    email: typeof email === "string" ? email : undefined,
    accessToken: grant.access_token,
    refreshToken: grant.refresh_token,
    expiresAt: expiryOf(grant),
  };
}

/** OpenAI tells a user's machines apart by this. It is no secret, and outlives a logout. */
function hostId(env: NodeJS.ProcessEnv): string {
  const path = join(ownFolder(env), "host-id");
  const id = readIfPresent(path)?.toString().trim() || `urn:uuid:${randomUUID()}`;
  writeAtomically(path, `${id}\n`, { private: true });
  return id;
}
