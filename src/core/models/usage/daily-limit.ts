// The most that reviews which nobody started may spend in a day. It is read from the user's home folder and from no
// variable, because an agent's tracked settings can set variables for its hooks.
import { join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { JsonStore } from "../../storage/json-store";
import { withLock } from "../../storage/lock";
import { KanzakiError, messageOf } from "../../system/error";
import { ownFolder } from "../../system/home";
import { canRecordUsage, costOf, readUsage, usageFolder, type Cost, type Feature, type Spending } from "./log";
import { formatUsd } from "./prices";

/** The two are about equal at a mid-priced model's rates. */
const DEFAULT_LIMIT: Cost = { usd: 5, tokens: 2_000_000 };
const AUTOMATIC: string[] = ["gate", "review-on-stage"] satisfies Feature[];

const amount = z.optional(z.number().check(z.nonnegative()));
const limitShape = z.object({ usd: amount, tokens: amount });
const storeOf = (env: NodeJS.ProcessEnv) => new JsonStore(join(ownFolder(env), "daily-limit.json"), limitShape);

export function isAutomatic(feature: string): boolean {
  return AUTOMATIC.includes(feature);
}

export function readDailyLimit(env: NodeJS.ProcessEnv): Cost {
  return { ...DEFAULT_LIMIT, ...storeOf(env).readOrRefuse({}) };
}

export async function saveDailyLimit(changes: Partial<Cost>, env: NodeJS.ProcessEnv): Promise<void> {
  const store = storeOf(env);
  await withLock(store.path, () => store.write({ ...store.readOrRefuse({}), ...changes }));
}

/** Reads a limit as a person typed it. */
export function parseLimit(text: string, unit: keyof Cost): number {
  if (!(unit === "usd" ? /^\d{1,9}(\.\d{1,9})?$/ : /^\d{1,15}$/).test(text.trim())) {
    const example = DEFAULT_LIMIT[unit];
    throw new KanzakiError("bad-input", t`"${text}" is not a daily limit. Use a plain number, such as ${example}.`);
  }
  return Number(text);
}

/** What counts against the limit today, in every project and host. */
export function spentAutomatically(env: NodeJS.ProcessEnv, underWay: Spending[] = []): Cost {
  return costOf([...readUsage(1, env).filter(({ feature }) => isAutomatic(feature)), ...underWay]);
}

/** Why `request` may not be made while others are `underWay`, if it may not. */
export function whyOverLimit(request: Spending, underWay: Spending[], env: NodeJS.ProcessEnv): string | undefined {
  if (!canRecordUsage(env)) {
    return t`The daily limit cannot be kept, because ${usageFolder(env)} cannot be written. Make it writable, or start the review yourself.`;
  }
  try {
    const limit = readDailyLimit(env);
    const unit = request.usd === undefined ? "tokens" : "usd";
    if (spentAutomatically(env, [...underWay, request])[unit] <= limit[unit]) {
      return undefined;
    }
    const amount = unit === "usd" ? formatUsd(limit.usd) : t`${limit.tokens.toLocaleString("en")} tokens`;
    return t`Automatic reviews would go over their daily limit of ${amount}. Start the review yourself, or raise the limit with kanzaki usage --limit-${unit}.`;
  } catch (error) {
    return messageOf(error);
  }
}
