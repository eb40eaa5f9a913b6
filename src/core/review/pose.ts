import { t } from "@vscode/l10n";
import type { Rule } from "../rules/rule";
import { KanzakiError } from "../system/error";
import { triggers, type SelectedFile } from "./file";
import { questionsFor, type Question } from "./question";
import { findReaches } from "./reach";
import type { Selection } from "./select";
import type { Session } from "./session";

const DEFAULT_MAX_BYTES = 2_000_000;

/** Every question that the change raises for the model. */
export async function pose(selection: Selection, session: Session, limit?: number): Promise<Question[]> {
  // With no model to send it to, a large change still gets its pattern rules.
  const maxBytes = limit ?? (session.model.unavailable === undefined ? DEFAULT_MAX_BYTES : Infinity);
  const rules = rulesToAsk(selection);
  // No rule reads less than this, whatever its reach turns out to be. So most refusals come before any request.
  refuseIfTooLarge(
    rules.flatMap((rule) => questionsFor(rule, rule.reach ?? "file", selection)),
    maxBytes,
  );

  const reaches = await findReaches(rules, session);
  const questions = [...reaches].flatMap(([rule, reach]) => questionsFor(rule, reach, selection));
  refuseIfTooLarge(questions, maxBytes);
  return questions;
}

/** Several times what the smallest window would need. Only a model that sends the review in circles reaches it. */
export function requestLimit({ files, checklist }: Selection): number {
  const characters = files.reduce(
    (sum, { lines }) => lines.reduce((size, line) => size + line.text.length + 8, sum),
    0,
  );
  return (40 + 4 * files.length + Math.ceil(characters / 500)) * Math.ceil(checklist.rules.length / 10);
}

function rulesToAsk({ checklist, files }: Selection): Rule[] {
  return checklist.rules.filter((rule) => !rule.forbid && files.some((file) => triggers(file, rule)));
}

/** Counts the content that the questions read, each file once. */
function refuseIfTooLarge(questions: Question[], maxBytes: number): void {
  const sizes = new Map<SelectedFile, number>();
  for (const { file, bytes } of questions.flatMap((question) => [...question.listings, ...question.references])) {
    sizes.set(file, Math.max(sizes.get(file) ?? 0, bytes));
  }
  const total = [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
  if (total > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`There are ${total} bytes to review, and the limit is ${maxBytes}. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
}
