// What each kind of lookup finds, in pieces that are shown whole or not at all. No answer stops inside a function.
import type { LineSpan } from "../../syntax/shape";
import { isTest } from "../../system/source-paths";
import { LEAST_WEIGHT_IN_FULL, offerOf, type Offer } from "./budget";
import { definitionsIn } from "./definitions";
import { clipped, numbersFrom, type Excerpt } from "./excerpt";
import { isDistinctive, wordsIn } from "./names";
import { blockOpeners, declarationsAround, lengthOf, single, viewsOf, type SourceFile } from "./source-file";

/** What a lookup is for. */
export interface Purpose {
  subject: string;
  /** What the model wants to know. */
  about?: string;
  /** In tokens, for this answer and the others of its round. */
  budget: number;
}

/** A function is one piece if it has no more lines than the budget divided by this. Other code goes in shorter runs. */
const BUDGET_FOR_EACH_LINE = 40;
const LONGEST_RUN = 40;
/** This many matches or definitions come with the code around them, and the others as one line each. */
const MOST_IN_FULL = 3;
const LINES_AROUND_MATCH = 10;

const headOf = ({ path }: SourceFile, subject: string) => ({ path, subject, reason: "lookup" as const });
/** The first piece of every answer comes before the second of any. */
const weightAt = (index: number) => LEAST_WEIGHT_IN_FULL + 1 / (1 + index);

/** The pieces that have the rarest names of `about` come first. In brief, a piece is the line that declares it. */
export function linesOffers(file: SourceFile, span: LineSpan, { subject, about = "", budget }: Purpose): Offer[] {
  const excerptAt = (numbers: number[]): Excerpt => ({
    ...headOf(file, subject),
    lines: numbers.map((number) => ({ number, text: clipped(file.lines[number - 1]) })),
  });
  const pieces = piecesOf(file, span, budget / BUDGET_FOR_EACH_LINE).map(({ start, line, end }) => ({
    brief: excerptAt(line === undefined ? [] : [line]),
    full: excerptAt(numbersFrom(start, end)),
    score: 0,
  }));
  for (const name of new Set(wordsIn(about).filter(isDistinctive))) {
    const withName = pieces.filter(({ full }) => full.lines.some(({ text }) => text.includes(name)));
    withName.forEach((piece) => (piece.score += 1 / withName.length));
  }
  return pieces
    .sort((a, b) => b.score - a.score)
    .map(({ brief, full }, index) => ({ brief, full: () => full, weight: weightAt(index / MOST_IN_FULL) }));
}

function piecesOf(file: SourceFile, span: LineSpan, longest: number): (LineSpan & { line?: number })[] {
  const last = Math.min(span.end, file.lines.length);
  const functionAt = (line: number) =>
    declarationsAround(file, line).find((it) => it.kind === "function" && lengthOf(it) <= longest);
  const pieces: (LineSpan & { line?: number })[] = [];
  for (let start = Math.max(1, span.start); start <= last;) {
    const found = functionAt(start);
    let end = Math.min(found?.end ?? start, last);
    while (!found && end < last && end - start < Math.min(longest, LONGEST_RUN) && !functionAt(end + 1)) {
      end++;
    }
    pieces.push({ start, end, line: found?.line });
    start = end + 1;
  }
  return pieces;
}

export function definitionOffers(files: SourceFile[], name: string, purpose: Purpose): Offer[] {
  const found = files.flatMap((file) => definitionsIn(file, name).map((declaration) => ({ file, declaration })));
  return found.flatMap(({ file, declaration }, index) => {
    const [brief] = viewsOf(file, declaration);
    const body = index < MOST_IN_FULL ? linesOffers(file, declaration, purpose) : [];
    return [
      offerOf(headOf(file, purpose.subject), file.lines, [brief, brief], weightAt(index)),
      ...body.map((offer) => ({ ...offer, weight: Math.min(offer.weight, weightAt(index)) })),
    ];
  });
}

/** One for each matching line. The nearest file has all of its own first, and the others take turns. */
export function searchOffers(files: SourceFile[], pattern: RegExp, { subject }: Purpose): Offer[] {
  const matches = files.flatMap((file, nearness) =>
    file.lines
      .flatMap((text, index) => (text.length < 1000 && pattern.test(text) ? index + 1 : []))
      .map((line, index) => ({ file, line, rank: (nearness === 0 ? 0 : index + 1) + (isTest(file.path) ? 1000 : 0) })),
  );
  return matches
    .sort((a, b) => a.rank - b.rank)
    .map(({ file, line }, index) => {
      const inside = declarationsAround(file, line).findLast((it) => it.kind === "function" && it.name !== "");
      const { start = line - 3, end = line + 3 } = inside ?? {};
      const brief = [single(line), ...(inside ? [single(inside.line)] : [])];
      const near = { start: Math.max(start, line - LINES_AROUND_MATCH), end: Math.min(end, line + LINES_AROUND_MATCH) };
      const full = [...brief, near, ...blockOpeners(file.lines, line, start)];
      const isInFull = index < MOST_IN_FULL && !isTest(file.path);
      return offerOf(headOf(file, subject), file.lines, [brief, isInFull ? full : brief], weightAt(index));
    });
}
