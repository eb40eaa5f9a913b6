import type { Context } from "../context/context";
import { note } from "../context/excerpt";
import { LOOKUP_ROUNDS, parseTarget, type Lookup, type LookupRequest } from "../context/lookups";
import type { Claim } from "../findings/claim";
import { wholeListing, type Listing } from "./listing";
import { tokensOf } from "./load";
import { pathsOf, type Question } from "./question";

const MOST_LOOKUP_TOKENS = 10_000;
export const ONE_MORE_ROUND = note("Your lookups are answered. You can make more, once.");
const NO_MORE_ROUNDS = note("Your lookups are answered. No more can be made.");

export function hasLookupsLeft({ rounds = 0 }: Question): boolean {
  return rounds < LOOKUP_ROUNDS;
}

interface FollowUpOptions extends Pick<LookupRequest, "about"> {
  context: Context;
  room: number;
  /** For the answers. */
  maxTokens?: number;
  /** The claims that the model has already made. */
  reported?: Claim[];
}

/**
 * The question again, with what the model asked to see. The answers are part of its cache key, so a verdict holds
 * for as long as the same lookups give the same lines.
 */
export async function followUp<Item extends Question>(
  question: Item,
  lookups: Lookup[],
  { context, room, reported = [], maxTokens = MOST_LOOKUP_TOKENS, about }: FollowUpOptions,
): Promise<Item> {
  const { listings, dropped = [], lookedUp = [], rounds = 0 } = question;
  const ownPaths = [...listings.filter(({ chosen }) => !chosen).map(({ file }) => file), ...dropped]
    .filter(({ skip }) => !skip)
    .map(({ path }) => path);
  const ownPath = ({ kind, target }: Lookup) =>
    kind === "file" && parseTarget(target).start === undefined
      ? ownPaths.find((path) => path === target.replace(/^\.\//, ""))
      : undefined;

  // A file of the change is shown as a diff, so that a finding can be placed in it.
  const wanted = new Set(lookups.map(ownPath));
  const whole = (it: Listing) => (wanted.has(it.file.path) ? { ...wholeListing(it.file), excerpts: it.excerpts } : it);
  const widened = {
    ...question,
    listings: [...listings.map(whole), ...dropped.filter(({ path }) => wanted.has(path)).map(wholeListing)],
    dropped: dropped.filter(({ path }) => !wanted.has(path)),
  };
  const fits =
    tokensOf({ ...widened, listings: widened.listings.map((it) => ({ ...it, excerpts: [] })) }) <= room * 0.8;
  const others = lookups.filter((it) => !fits || ownPath(it) === undefined);

  const budget = Math.min(maxTokens, Math.floor(room / 6));
  const answers =
    others.length > 0 ? await context.lookUp({ lookups: others, from: pathsOf(question)[0] ?? "", budget, about }) : [];
  const reminders = reported.map(({ path, line, reason }) =>
    note(`Already reported, so leave it out: ${JSON.stringify({ path, line, reason })}`),
  );
  const isWidened = others.length < lookups.length;
  return {
    ...(isWidened ? widened : question),
    final: question.final === true || isWidened || question.reach === "change",
    lookedUp: [
      ...lookedUp.filter((it) => it !== ONE_MORE_ROUND),
      ...answers,
      ...reminders,
      rounds + 1 < LOOKUP_ROUNDS ? ONE_MORE_ROUND : NO_MORE_ROUNDS,
    ],
    rounds: rounds + 1,
    repeated: false,
  };
}
