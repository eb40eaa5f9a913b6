import { estimateTokens } from "../../models/task";
import type { LineSpan } from "../../syntax/shape";
import { isTest } from "../../system/source-paths";
import { excerptOf, type Excerpt } from "./excerpt";

/** Something that is worth showing, in a short form and a long one. */
export interface Offer {
  brief: Excerpt;
  full: () => Excerpt;
  weight: number;
  isFunction?: boolean;
}

export function offerOf(
  about: Omit<Excerpt, "lines">,
  lines: string[],
  [brief, full]: [LineSpan[], LineSpan[]],
  weight: number,
): Offer {
  return { brief: excerptOf(about, lines, brief), full: () => excerptOf(about, lines, full), weight };
}

/** A line or two of everything tells more than all of a few things, but not much more. */
const SHARE_FOR_BRIEFS = 0.6;
export const LEAST_WEIGHT_IN_FULL = 1;
const HEADING_TOKENS = 20;

interface BudgetOptions {
  /** Tells the lines that the request has elsewhere. */
  isShown?: (path: string, line: number) => boolean;
  /** The share of the budget that may be added, for the short forms of what would be left out. Tests get none of it. */
  overdraft?: number;
}

/** Takes the weightiest offers that fit. A line is paid for once. */
export function withinBudget(offers: Offer[], budget: number, { isShown, overdraft = 0 }: BudgetOptions = {}) {
  const paid = new Set<string>();
  const taken = new Map<Offer, Excerpt>();
  let spent = 0;

  function take(offer: Offer, excerpt: Excerpt, limit: number): boolean {
    const { path } = excerpt;
    const lines = excerpt.lines.filter(({ number }) => !isShown?.(path, number));
    const unpaid = lines.filter(({ number }) => !paid.has(`${number} ${path}`));
    const heading = paid.has(path) || lines.length === 0 ? 0 : HEADING_TOKENS;
    const cost = unpaid.reduce((sum, { text }) => sum + estimateTokens(text) + 1, heading);
    const fits = cost === 0 || spent + cost <= limit;
    if (fits) {
      spent += cost;
      unpaid.forEach(({ number }) => paid.add(`${number} ${path}`).add(path));
      taken.set(offer, { ...excerpt, lines });
    }
    return fits;
  }

  const ranked = offers.toSorted((a, b) => b.weight - a.weight);
  const inFull = new Set<Offer>();
  ranked.forEach((offer) => take(offer, offer.brief, budget * SHARE_FOR_BRIEFS));
  for (const offer of ranked) {
    if (offer.weight >= LEAST_WEIGHT_IN_FULL && take(offer, offer.full(), budget)) {
      inFull.add(offer);
    } else if (!taken.has(offer)) {
      take(offer, offer.brief, budget);
    }
  }
  ranked
    .filter((offer) => !taken.has(offer) && !isTest(offer.brief.path))
    .forEach((offer) => take(offer, offer.brief, budget * (1 + overdraft)));

  return {
    excerpts: ranked.flatMap((offer) => taken.get(offer) ?? []).filter(({ lines }) => lines.length > 0),
    inFull,
    leftOut: ranked.filter((offer) => !taken.has(offer)),
  };
}
