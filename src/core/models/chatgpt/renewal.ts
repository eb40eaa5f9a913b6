import { t } from "@vscode/l10n";
import * as oidc from "openid-client";
import type { ChatGptTokens } from "../credentials";
import { ModelError } from "../model";
import { clientOf, detailOf, expiryOf } from "./client";

export async function refresh(tokens: ChatGptTokens): Promise<ChatGptTokens> {
  try {
    const grant = await oidc.refreshTokenGrant(clientOf(tokens), tokens.refreshToken, { resource: tokens.resource });
    return {
      ...tokens,
      accessToken: grant.access_token,
      refreshToken: grant.refresh_token ?? tokens.refreshToken,
      expiresAt: expiryOf(grant),
    };
  } catch (error) {
    const detail = detailOf(error);
    throw [400, 401, 403].includes(statusOf(error))
      ? new ModelError("denied", t`The ChatGPT sign-in has ended (${detail}). Run kanzaki login --use-chatgpt.`)
      : new ModelError("transient", t`The ChatGPT sign-in could not be renewed (${detail}). Try again later.`);
  }
}

/** The library gives the response as the cause when its body is not a standard OAuth error. */
function statusOf(error: unknown): number {
  const { status, cause } = error as { status?: number; cause?: { status?: number } };
  return status ?? cause?.status ?? 0;
}

/** Resolves to whether the issuer confirmed it. */
export function revoke(tokens: ChatGptTokens): Promise<boolean> {
  return oidc.tokenRevocation(clientOf(tokens), tokens.refreshToken, { token_type_hint: "refresh_token" }).then(
    () => true,
    () => false,
  );
}
