import { t } from "@vscode/l10n";
import { formatUsd } from "../../core/models/usage/prices";
import type { Estimate } from "../../core/review";
import { plainText } from "../plain-text";

/** For a dialog that asks before sending. `amount` says how much of what. */
export function describeEstimate(estimate: Omit<Estimate, "files">, model: string, amount: string): string {
  const { requests, inputTokens, outputTokens, usd } = estimate;
  return [
    t`Model: ${plainText(model)}`,
    amount,
    t`Requests: about ${requests.toLocaleString()}`,
    t`Tokens: about ${inputTokens.toLocaleString()} in and ${outputTokens.toLocaleString()} out`,
    ...(usd === undefined ? [] : [t`Cost: about ${formatUsd(usd)}`]),
  ].join("\n");
}
