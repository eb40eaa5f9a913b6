// Splits a file's change into the parts that can be reviewed again on their own.
import * as z from "zod/mini";
import type { LineSpan } from "../../syntax/shape";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import type { DiffLine } from "../../text/compare-lines";
import type { Offer } from "./budget";
import { excerptDigest, merged, numbersFrom } from "./excerpt";
import { wordsIn } from "./names";
import { declarationsAround, functionAround, type SourceFile } from "./source-file";

export const regionShape = z.object({
  start: z.number(),
  end: z.number(),
  /** Stands for the definitions that it uses and for the uses of what it defines, shown or not. */
  dependencies: z.string(),
});

/** A changed function, or a run of changed lines that are in none. */
export type Region = z.output<typeof regionShape>;

export function regionsOf(file: SourceFile, changed: DiffLine[], offers: Offer[]): Region[] {
  const functions = new Set<LineSpan>();
  const others: LineSpan[] = [];
  for (const { kind, number } of changed) {
    const around = functionAround(file, number);
    // Lines that were removed just above a function were not in it.
    if (around && (kind === "added" || around.start < number)) {
      functions.add(around);
    } else {
      others.push({ start: number, end: number });
    }
  }

  const bySubject = groupBy(offers, ({ brief }) => brief.subject);
  return [...functions, ...merged(others)]
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => {
      const text = file.lines.slice(start - 1, end).join("\n");
      const declared = new Set(
        numbersFrom(start, end).flatMap((line) => declarationsAround(file, line).map(({ name }) => name)),
      );
      const related = [...new Set(wordsIn(text))]
        .flatMap((word) => bySubject.get(word) ?? [])
        .filter(({ brief }) => brief.reason === "definition" || declared.has(brief.subject));
      const digests = related.map((offer) => excerptDigest(offer.isFunction ? offer.full() : offer.brief));
      return { start, end, dependencies: digest([...new Set(digests)].sort()) };
    });
}
