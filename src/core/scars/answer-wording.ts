// What every view says about an answer. The extension loads this as it starts, so it imports nothing heavy.
import { t } from "@vscode/l10n";
import { isChanged } from "../text/compare-lines";
import type { Answer } from "./answers/answers";

export function answerText({ answer }: Pick<Answer, "answer">): string {
  return answer ?? t`The agent closed it without an answer.`;
}

export function changeSummary({ change, isUnreverted }: Answer): string {
  if (isUnreverted) {
    return t`Not reverted: the rejected lines are unchanged.`;
  }
  if (!change) {
    return t`There is no copy of the earlier lines to compare with.`;
  }
  const changed = change.lines.filter(isChanged);
  const added = changed.filter(({ kind }) => kind === "added").length;
  const here = changed.length === 0 ? t`Nothing changed here.` : t`Changed here: +${added} -${changed.length - added}.`;
  return change.others === 0 ? here : `${here} ${t`Other changed lines in the file: ${change.others}.`}`;
}
