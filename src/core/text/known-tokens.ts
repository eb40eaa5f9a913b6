// The tokens of known services, as secretlint's recommended rules find them.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

/**
 * One lets a "secretlint-disable" comment unmask a secret. The others report a whole file, key block or URL, which
 * would hide the code around the secret, so we find those ourselves.
 */
const LEFT_OUT = /-(filter-comments|gcp|privatekey|basicauth|database-connection-string)$/;
const SCANNERS = rules.filter(({ meta }) => !LEFT_OUT.test(meta.id));

/** Well-known forms that secretlint has no rule for. */
const OTHERS = {
  "Google API key": /\bAIza[\w-]{35}/g,
  "JSON web token": /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}/g,
  "age key": /AGE-SECRET-KEY-1[A-Z\d]{58}/g,
  "Discord webhook token": /(?<=discord(app)?\.com\/api\/webhooks\/\d{17,20}\/)[\w-]{60,80}/g,
  "Telegram bot token": /(?<=\d{8}:)AA[\w-]{33}(?![\w-])/g,
  "API key":
    /(?<![\w-])(sk-|whsec_|pypi-|GOCSPX-|ya29\.|dop_v1_|xai-)(?=[\w-]{0,40}\d)(?![a-z]+-[a-z]+-[a-z]+-)[\w-]{28,}/g,
};

/** Each token in `text`, with its kind. The rules are run directly, since secretlint's own runner is asynchronous. */
export function findKnownTokens(text: string): Map<string, string> {
  // The rules take no token that follows a letter, as one does in "\nghp_…" and in Japanese prose.
  const content = text.replace(/\\[nrt]|\P{ASCII}/gu, " ");
  const tokens = new Map<string, string>();
  for (const [kind, pattern] of Object.entries(OTHERS)) {
    content.match(pattern)?.forEach((token) => tokens.set(token, kind));
  }
  for (const scanner of SCANNERS) {
    const kind = `${scanner.meta.id.replace(/.*-rule-/, "")} token`;
    const context = contextFor(content, (token) => tokens.set(token, kind));
    void scanner.create(context, { enableIDScanRule: true }).file?.({ content, filePath: "", ext: "" } as Source);
  }
  return tokens;
}

function contextFor(content: string, onToken: (token: string) => void): Context {
  return {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({ message: "", messageId: String(messageId), data }),
    ignore: () => undefined,
    report({ message, range: [start, end] }) {
      // Some ranges start at the name before the token. The message's data has the token itself.
      const values = Object.values((message.data ?? {}) as Record<string, unknown>);
      const token = values.find((it): it is string => typeof it === "string" && it.length === end - start);
      if (message.messageId !== "AWSAccountID" && end - start >= 20) {
        onToken(token ?? content.slice(start, end));
      }
    },
  };
}
