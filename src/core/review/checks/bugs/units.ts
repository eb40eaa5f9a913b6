// A hunt is cached for each changed function, so that a fix leaves the findings on all other code as they are.
import type { Rule } from "../../../rules";
import { digest } from "../../../system/digest";
import { groupBy } from "../../../system/group-by";
import { excerptDigest, numbersFrom } from "../../context/excerpt";
import type { Region } from "../../context/regions";
import type { FileContext } from "../../context/supply";
import { listingInContext, listingOfLines, wholeListing } from "../../requests/listing";
import { totalTokens } from "../../requests/load";
import { packInOrder, type Capacity } from "../../requests/pack";
import { backgroundFor, type Question } from "../../requests/question";
import { splitQuestion } from "../../requests/split-question";
import { asSeenBy, shareableLines, type SelectedFile } from "../../select/selected-file";
import { memoize } from "../../../system/memoize";
import type { LineSpan } from "../../../syntax/shape";
import type { CheckJob } from "../check";

/** One region of a changed file, as a question. */
export interface Unit extends Question {
  file: SelectedFile;
  region: Region;
}

/** A model finds less in each line as a request grows. But it has to guess at what another group has, and both pay for their context. */
const GROUP_TOKENS = 48_000;

export function unitsOf(
  rule: Rule,
  selected: SelectedFile,
  { selection, session }: CheckJob,
  context?: FileContext,
): Unit[] {
  const file = asSeenBy(rule, selected);
  const background = backgroundFor(rule, [file], selection);
  const references = (selection.references.get(rule) ?? []).filter(({ skip }) => !skip).map(wholeListing);
  const common = {
    rule,
    reach: "file" as const,
    references,
    background,
    unlisted: "",
    intent: selection.intent?.text,
    file,
  };
  if (!context || rule.scope === "state" || file.isShownAsNew) {
    const listing = listingInContext(file, rule, context);
    const identity = digest(listing.digest, listing.excerpts.map(excerptDigest));
    return [{ ...common, listings: [listing], region: { start: 1, end: Infinity, dependencies: "" }, identity }];
  }

  const listingOf = listingsForRegions(file, context, Math.min(GROUP_TOKENS, session.room / 2));
  const byNumber = groupBy(shareableLines(file), ({ number }) => number);
  const copies = new Map<string, number>();
  return context.regions.map((region) => {
    const lines = numbersFrom(region.start, region.end).flatMap((number) => byNumber.get(number) ?? []);
    const text = digest(lines.map(({ kind, text, moved }) => [kind, text, moved]));
    // Two regions may read the same, and each needs an answer of its own.
    copies.set(text, (copies.get(text) ?? 0) + 1);
    const identity = digest(file.path, text, copies.get(text), region.dependencies);
    return { ...common, listings: [listingOf(region)], region, identity };
  });
}

/** A region is shown with the surroundings that it lies in, or with a few lines if those are more than `maxTokens`. */
function listingsForRegions(file: SelectedFile, { surroundings, regions, excerpts }: FileContext, maxTokens: number) {
  const overlaps = (one: LineSpan, other: LineSpan) => one.start <= other.end && other.start <= one.end;
  // Such as the imports, which belong to no one region.
  const shared = surroundings.filter((span) => !regions.some((region) => overlaps(span, region)));
  const listingOf = (spans: LineSpan[]) => {
    const numbers = [...spans, ...shared].flatMap(({ start, end }) => numbersFrom(start, end));
    return { ...listingOfLines(file, new Set(numbers)), excerpts };
  };
  const inSurroundings = memoize((span: LineSpan) => listingOf([span]));

  return (region: Region) => {
    const span = surroundings.find(({ start, end }) => start <= region.start && region.end <= end);
    const wide = span && inSurroundings(span);
    return wide && wide.tokens <= maxTokens ? wide : listingOf([{ start: region.start - 3, end: region.end + 3 }]);
  };
}

/** A unit that is too long for a request is hunted in parts, each cached by what it shows. */
export function fitted(unit: Unit, capacity: Capacity): Unit[] {
  const parts = splitQuestion(unit, capacity);
  return parts.length === 1
    ? parts
    : parts.map((part) => ({ ...part, identity: digest(unit.identity, part.listings[0]?.digest) }));
}

/** Shares units out evenly, with files that use one another side by side. A small change is one group. */
export function groupUnits(units: Unit[], { room }: Capacity): Unit[][] {
  const byPath = groupBy(units, ({ file }) => file.path);
  const ordered = new Set<string>();
  const visit = (path: string) => {
    if (byPath.has(path) && !ordered.has(path)) {
      ordered.add(path);
      byPath.get(path)?.[0]?.listings[0]?.excerpts.forEach((excerpt) => visit(excerpt.path));
    }
  };
  [...byPath.keys()].forEach(visit);

  const sorted = [...ordered].flatMap((path) => byPath.get(path) ?? []);
  const total = totalTokens(sorted);
  const even = (1.15 * total) / Math.ceil(total / GROUP_TOKENS);
  return packInOrder(sorted, even, Math.min(room, 2 * GROUP_TOKENS));
}
