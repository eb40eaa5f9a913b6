import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Answer } from "../../core/scars";
import { answerText, changeSummary } from "../../core/scars/answer-wording";
import { splitLines } from "../../core/text/lines";
import { printable } from "../../core/text/printable";
import type { LineThread } from "../comment-threads";
import { APPEARANCE } from "./appearance";
import type { ScarIndex } from "./scar-index";

/** Names an answer to a command. */
export interface AnswerHint {
  root: string;
  answerId: string;
}

/** A thread for each answered scar of a file, on the line where it is on disk. */
export function answerThreads(scars: ScarIndex, root: string, path: string): LineThread[] {
  const answers = scars.inRepository(root)?.answered.filter((it) => it.path === path) ?? [];
  return answers.map((answer) => answerThread(root, answer, scars.isUnread(answer)));
}

export function answerThread(root: string, answer: Answer, isOpen: boolean): LineThread {
  const { id, line, earlier = [] } = answer;
  return {
    key: id,
    line,
    label: `${t`Answered`} · ${changeSummary(answer)}`,
    contextValue: "answer",
    comments: [...earlier, answer].flatMap((it) => [
      commentOf(t`You`, it.text, APPEARANCE[it.kind].name()),
      commentOf(t`Agent`, answerText(it)),
    ]),
    canReply: true,
    isOpen,
    hint: { root, answerId: id } satisfies AnswerHint,
  };
}

/** A body that is a string is never read as Markdown. */
function commentOf(name: string, text: string, label?: string): vscode.Comment {
  const body = splitLines(text).map(printable).join("\n");
  return { author: { name }, label, body, mode: vscode.CommentMode.Preview };
}
