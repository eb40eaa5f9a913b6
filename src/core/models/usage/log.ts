// What each request used: a file for each day, and a line for each request. The system appends a line in one piece,
// so any number of processes can write with no lock.
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { formatVersioned, parseVersioned } from "../../storage/json-store";
import { listIfPresent, readIfPresent, removeIfPresent } from "../../system/files";
import { ownFolder } from "../../system/home";
import type { Reply } from "../model";

export const DAYS_KEPT = 90;

/** What a model is asked for. These names are stored. */
export type Feature =
  "review" | "gate" | "review-on-stage" | "mcp" | "fix" | "rules-test" | "replay" | "learn" | "refine" | "model-test";

export type Spending = Pick<Reply, "inputTokens" | "outputTokens" | "usd">;

/** `usd` is for the requests that have a price, and `tokens` for the others. */
export interface Cost {
  usd: number;
  tokens: number;
}

const amount = z.number().check(z.nonnegative());
const entryShape = z.object({
  feature: z.string(),
  inputTokens: amount,
  outputTokens: amount,
  usd: z.optional(amount),
});
export type UsageEntry = z.output<typeof entryShape> & { day: string };

export const usageFolder = (env: NodeJS.ProcessEnv) => join(ownFolder(env), "usage");
const fileOf = (day: string, env: NodeJS.ProcessEnv) => join(usageFolder(env), `${day}.jsonl`);

/** A record that cannot be written must not cost the user the answer that they paid for. */
export function recordUsage(
  feature: Feature,
  { inputTokens, outputTokens, usd }: Spending,
  env: NodeJS.ProcessEnv,
): void {
  append(`${formatVersioned({ feature, inputTokens, outputTokens, usd })}\n`, env);
}

export function canRecordUsage(env: NodeJS.ProcessEnv): boolean {
  return append("", env);
}

/** The last `days` days, today included, oldest first. A damaged line is left out. */
export function readUsage(days: number, env: NodeJS.ProcessEnv): UsageEntry[] {
  return Array.from({ length: days }, (_, index) => dayOf(days - 1 - index)).flatMap((day) => {
    const lines = readIfPresent(fileOf(day, env))?.toString().split("\n") ?? [];
    return lines.flatMap((line) => parseVersioned(line, entryShape) ?? []).map((entry) => ({ ...entry, day }));
  });
}

export function costOf(requests: Spending[]): Cost {
  const cost = { usd: 0, tokens: 0 };
  for (const { inputTokens, outputTokens, usd } of requests) {
    cost.usd += usd ?? 0;
    cost.tokens += usd === undefined ? inputTokens + outputTokens : 0;
  }
  return cost;
}

/** Says whether it worked. */
function append(text: string, env: NodeJS.ProcessEnv): boolean {
  const file = fileOf(dayOf(0), env);
  try {
    const isNewDay = !existsSync(file);
    mkdirSync(usageFolder(env), { recursive: true, mode: 0o700 });
    appendFileSync(file, text, { mode: 0o600 });
    if (isNewDay) {
      prune(env);
    }
    return true;
  } catch {
    return false;
  }
}

function prune(env: NodeJS.ProcessEnv): void {
  const oldest = dayOf(DAYS_KEPT - 1);
  const days = listIfPresent(usageFolder(env)).flatMap((name) => /^([\d-]{10})\.jsonl$/.exec(name)?.[1] ?? []);
  days.filter((day) => day < oldest).forEach((day) => removeIfPresent(fileOf(day, env)));
}

/** The date in the user's time zone, such as 2027-01-31. */
function dayOf(daysAgo: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo)).toISOString().slice(0, 10);
}
