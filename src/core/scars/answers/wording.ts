// What every view says about an answer.
import { t } from "@vscode/l10n";
import { isChanged } from "../../text/compare-lines";
import type { Wording } from "../comments/wording";
import type { Answer } from "./answers";

export function answerText({ answer }: Answer): string {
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
  const here =
    changed.length === 0
      ? t`Nothing changed here.`
      : t`Changed here since the scar: +${added} -${changed.length - added}.`;
  return change.others === 0 ? here : `${here} ${t`Other changed lines in the file: ${change.others}.`}`;
}

/** A reject stays one, so that it is checked again. A reply to a question may well be an instruction. */
export function replyTo({ id, kind }: Answer, text: string): Wording {
  return { kind: kind === "reject" ? kind : "free", text, replyTo: id };
}
