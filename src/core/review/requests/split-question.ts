import { partsOf } from "./listing";
import { COMFORTABLE_TOKENS, tokensOf, type Capacity } from "./pack";
import type { Question } from "./question";

const SMALLEST_PART_TOKENS = 300;

/** A question about one file, as one question for each part of it when the listing is too long for a request. */
export function splitQuestion(question: Question, { slots, room }: Capacity): Question[] {
  const [listing] = question.listings;
  if (!listing || question.reach === "change" || question.final) {
    return [question];
  }

  const available = room - (tokensOf(question) - listing.tokens);
  // A rule about a file as it stands is better judged on all of it, however long.
  const wanted = question.rule.scope === "state" || slots === 1 ? available : Math.min(available, COMFORTABLE_TOKENS);
  if (listing.tokens <= wanted) {
    return [question];
  }
  // Sizes come in steps, so that rules of unlike length get the same parts, and have room to share a request.
  const size = Math.floor(Math.SQRT2 ** Math.floor(2 * Math.log2(wanted * 0.85)));
  return size >= SMALLEST_PART_TOKENS
    ? partsOf(listing, size).map((part) => ({ ...question, listings: [part] }))
    : [question];
}
