import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { parseLimit, readDailyLimit, saveDailyLimit, spentAutomatically } from "../../core/models/usage/daily-limit";
import { formatUsd } from "../../core/models/usage/prices";

/** The limit is no setting, because the gate shares it and runs outside the editor. */
export async function changeDailyLimit(): Promise<void> {
  const [spent, limit] = [spentAutomatically(process.env), readDailyLimit(process.env)];
  const withCommas = (tokens: number) => tokens.toLocaleString(vscode.env.language);
  const title = t`Daily Limit for the Gate and Review on Stage`;
  const units = [
    {
      unit: "usd" as const,
      label: t`US dollars, for models with a price`,
      description: t`${formatUsd(spent.usd)} of ${formatUsd(limit.usd)} used today`,
    },
    {
      unit: "tokens" as const,
      label: t`Tokens, for models with no price`,
      description: t`${withCommas(spent.tokens)} of ${withCommas(limit.tokens)} used today`,
    },
  ];

  const picked = await vscode.window.showQuickPick(units, { title });
  if (!picked) {
    return;
  }
  const { unit, label } = picked;
  const text = await vscode.window.showInputBox({ title, prompt: label, value: String(limit[unit]) });
  if (text !== undefined) {
    await saveDailyLimit({ [unit]: parseLimit(text, unit) }, process.env);
  }
}
