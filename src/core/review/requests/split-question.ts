import { listingFor, partsOf, widthFor } from "./listing";
import { tokensOf } from "./load";
import { COMFORTABLE_TOKENS, type Capacity } from "./pack";
import type { Question } from "./question";

const SMALLEST_PART_TOKENS = 300;

/** A question about one file, as one question for each part of it when the listing is too long for a request. */
export function splitQuestion<Item extends Question>(whole: Item, { slots, room }: Capacity): Item[] {
  const question = withLessContext(whole, room);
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

/** A small window gets less context, never less of the change. The least useful excerpts go first. */
export function withLessContext<Item extends Question>(question: Item, room: number): Item {
  const { rule, reach, listings, final } = question;
  if (tokensOf(question) <= room) {
    return question;
  }
  // A file that the model asked for stays whole, and chosen lines stay as they are.
  const bare = listings.map((it) =>
    it.width === Infinity || it.chosen ? { ...it, excerpts: [] } : listingFor(it.file, widthFor(rule, reach)),
  );
  if (tokensOf({ ...question, listings: bare }) > room) {
    const isNarrowedNext = reach === "change" && !final;
    return isNarrowedNext ? question : { ...question, listings: bare };
  }
  for (const share of [0.5, 0.25, 0.1, 0]) {
    const fewer = listings.map((it) => ({
      ...it,
      excerpts: it.excerpts.slice(0, Math.floor(it.excerpts.length * share)),
    }));
    if (tokensOf({ ...question, listings: fewer }) <= room) {
      return { ...question, listings: fewer };
    }
  }
  return { ...question, listings: bare };
}
