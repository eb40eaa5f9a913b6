import { parseLimit, readDailyLimit, saveDailyLimit, spentAutomatically } from "../core/models/usage/daily-limit";
import { costOf, DAYS_KEPT, readUsage, type UsageEntry } from "../core/models/usage/log";
import { formatUsd } from "../core/models/usage/prices";
import { KanzakiError } from "../core/system/error";
import { groupBy } from "../core/system/group-by";
import { colors, count, plain } from "./terminal";

export interface UsageFlags {
  days: string;
  limitUsd?: string;
  limitTokens?: string;
}

const withCommas = (number: number) => number.toLocaleString("en");

export async function usage({ days, limitUsd, limitTokens }: UsageFlags): Promise<void> {
  if (limitUsd === undefined && limitTokens === undefined) {
    console.log(`${renderTotals(parseDays(days))}\n`);
  } else {
    const changes = {
      ...(limitUsd !== undefined && { usd: parseLimit(limitUsd, "usd") }),
      ...(limitTokens !== undefined && { tokens: parseLimit(limitTokens, "tokens") }),
    };
    await saveDailyLimit(changes, process.env);
  }

  const [spent, limit] = [spentAutomatically(process.env), readDailyLimit(process.env)];
  console.log(`The daily limit of the gate and review-on-stage, and what they have used today:
  ${formatUsd(spent.usd)} of ${formatUsd(limit.usd)}, on models with a price
  ${withCommas(spent.tokens)} of ${withCommas(limit.tokens)} tokens, on models with none`);
}

function parseDays(text: string): number {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > DAYS_KEPT) {
    throw new KanzakiError("bad-input", `--days is "${text}". Use a whole number from 1 to ${DAYS_KEPT}.`);
  }
  return Number(text);
}

function renderTotals(days: number): string {
  const entries = readUsage(days, process.env);
  if (entries.length === 0) {
    return `No model was asked in the last ${count(days, "day")}.`;
  }

  const tableBy = (title: string, field: "day" | "feature") => [
    [title, "Requests", "Tokens in", "Tokens out", "Cost"],
    ...[...groupBy(entries, (entry) => entry[field])].map(([label, group]) => rowOf(label, group)),
  ];
  const tables = [tableBy("Day", "day"), [...tableBy("Feature", "feature"), rowOf("Total", entries)]];
  const widthOf = (column: number) => Math.max(...tables.flat().map((row) => row[column]?.length ?? 0));
  const align = (row: string[]) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widthOf(0)) : cell.padStart(widthOf(column)))).join("  ");
  return tables
    .map(([heading = [], ...rows]) => [colors.bold(align(heading)), ...rows.map(align)].join("\n"))
    .join("\n\n");
}

function rowOf(label: string, entries: UsageEntry[]): string[] {
  const sum = (field: "inputTokens" | "outputTokens") => entries.reduce((total, entry) => total + entry[field], 0);
  const { usd, tokens } = costOf(entries);
  const cost = [
    ...(entries.some((entry) => entry.usd !== undefined) ? [formatUsd(usd)] : []),
    ...(tokens > 0 ? ["unpriced"] : []),
  ];
  return [plain(label), ...[entries.length, sum("inputTokens"), sum("outputTokens")].map(withCommas), cost.join(" + ")];
}
