import { t } from "@vscode/l10n";
import type { Model } from "../models/model";
import type { Rule } from "../rules/rule";
import type { Reach } from "../rules/tags";
import { KanzakiError } from "../system/error";
import { isSubject, triggers, type SelectedFile } from "./file";
import { contextLinesFor, listedBytes } from "./listing";
import { questionsFor, type Question } from "./question";
import { findReaches } from "./reach";
import type { Selection } from "./select";
import type { Session } from "./session";

const DEFAULT_MAX_BYTES = 2_000_000;

/** Every question that the change raises for the model. */
export async function pose(selection: Selection, session: Session, limit?: number): Promise<Question[]> {
  const maxBytes = maxBytesFor(session.model, limit);
  const narrowest = narrowestReaches(selection);
  refuseIfTooLarge(narrowest, selection, maxBytes);

  const reaches = await findReaches([...narrowest.keys()], session);
  refuseIfTooLarge(reaches, selection, maxBytes);
  return [...reaches].flatMap(([rule, reach]) => questionsFor(rule, reach, selection));
}

/** With no model to send it to, a large change still gets its pattern rules. */
export function maxBytesFor(model: Model | undefined, limit?: number): number {
  return limit ?? (model && model.unavailable === undefined ? DEFAULT_MAX_BYTES : Infinity);
}

/** Several times what the smallest window would need. Only a model that sends the review in circles reaches it. */
export function requestLimit({ files, checklist }: Selection): number {
  const characters = files.reduce(
    (sum, { lines }) => lines.reduce((size, line) => size + line.text.length + 8, sum),
    0,
  );
  return (40 + 4 * files.length + Math.ceil(characters / 500)) * Math.ceil(checklist.rules.length / 10);
}

/** The rules to ask. None reads less than this, whatever its reach turns out to be, so most refusals cost no request. */
export function narrowestReaches({ checklist, files }: Selection): Map<Rule, Reach> {
  const rules = checklist.rules.filter((rule) => !rule.forbid && files.some((file) => triggers(file, rule)));
  return new Map(rules.map((rule) => [rule, rule.reach ?? "file"]));
}

/** Counts each file once. */
export function bytesToRead(reaches: Map<Rule, Reach>, { files, references }: Selection): number {
  const readers = [...reaches]
    .map(([rule, reach]) => ({ rule, reach, context: contextLinesFor(rule, reach) }))
    .sort((a, b) => b.context - a.context || 0);
  const consulted = new Set(readers.flatMap(({ rule }) => references.get(rule) ?? []));
  const contextOf = (file: SelectedFile) =>
    consulted.has(file) || readers.some(({ rule }) => file.newTo?.has(rule))
      ? Infinity
      : readers.find(({ rule, reach }) => reach === "change" || isSubject(file, rule))?.context;

  let total = 0;
  for (const file of new Set([...files, ...consulted])) {
    const context = file.skip ? undefined : contextOf(file);
    total += context === undefined ? 0 : listedBytes(file, context);
  }
  return total;
}

function refuseIfTooLarge(reaches: Map<Rule, Reach>, selection: Selection, maxBytes: number): void {
  const total = maxBytes === Infinity ? 0 : bytesToRead(reaches, selection);
  if (total > maxBytes) {
    throw new KanzakiError(
      "too-large",
      t`There are ${total} bytes to review, and the limit is ${maxBytes}. Review less at once, list bulky files in .kanzaki/ignore, or raise --max-bytes.`,
    );
  }
}
