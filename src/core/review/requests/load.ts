// What a request would hold, and how many tokens that is.
import { estimateTokens } from "../../models/task";
import type { Rule } from "../../rules";
import { memoize } from "../../system/memoize";
import { excerptDigest, excerptTokens, type Excerpt } from "../context/excerpt";
import type { Listing } from "./listing";
import { describeRule } from "./prompt";
import type { Question } from "./question";

/** A rule, a listing or other text, with its tokens. It is paid for once, however many questions share it. */
type Block = [key: unknown, tokens: number];

export interface Load<Item> {
  questions: Item[];
  rules: Set<Rule>;
  listings: Set<Listing>;
  /** A file appears once in a request, so each path maps to one family of listings. */
  families: Map<string, string>;
  blocks: Map<unknown, number>;
  tokens: number;
}

/** Leaves out the listings that `host` holds already. Most questions share theirs with their neighbours. */
export function loadOf<Item extends Question>(question: Item, host?: Load<Item>): Load<Item> {
  const { rule, lookedUp = [] } = question;
  const listings = [...question.listings, ...question.references].filter((it) => !host?.listings.has(it));
  const blocks = new Map([
    [rule, ruleTokens(rule)],
    ...textsOf(question).map((text): Block => [text, estimateTokens(text)]),
    ...blocksOf(listings, lookedUp),
  ]);
  return {
    questions: [question],
    rules: new Set([rule]),
    listings: new Set(listings),
    families: new Map(listings.map(({ file, family }) => [file.path, family])),
    blocks,
    tokens: sumOf(blocks),
  };
}

export function absorb<Item>(host: Load<Item>, guest: Load<Item>): Load<Item> {
  host.tokens = tokensWith(host, guest);
  guest.questions.forEach((question) => host.questions.push(question));
  guest.rules.forEach((rule) => host.rules.add(rule));
  guest.listings.forEach((listing) => host.listings.add(listing));
  guest.families.forEach((family, path) => host.families.set(path, family));
  guest.blocks.forEach((size, block) => host.blocks.set(block, Math.max(size, host.blocks.get(block) ?? 0)));
  return host;
}

/** The tokens that `host` would have after it took in `guest`. */
export function tokensWith(host: Load<unknown>, guest: Load<unknown>): number {
  let { tokens } = host;
  guest.blocks.forEach((size, block) => (tokens += Math.max(0, size - (host.blocks.get(block) ?? 0))));
  return tokens;
}

/** The tokens of one request that held them all. */
export function totalTokens([first, ...others]: Question[]): number {
  return first ? others.reduce((load, next) => absorb(load, loadOf(next, load)), loadOf(first)).tokens : 0;
}

/** The tokens of a request that holds only this question. A large review asks this of 100,000 questions. */
export function tokensOf(question: Question): number {
  const { rule, listings, references, lookedUp } = question;
  const [only] = listings;
  if (!only || listings.length > 1 || references.length > 0 || lookedUp) {
    return tokensOfSeveral(question);
  }
  return textsOf(question).reduce((sum, text) => sum + estimateTokens(text), ruleTokens(rule) + tokensOfOne(only));
}

const ruleTokens = memoize((rule: Rule) => estimateTokens(describeRule(rule) + rule.group) + 5);
const tokensOfOne = memoize((listing: Listing) => sumOf(new Map(blocksOf([listing], []))));
const tokensOfSeveral = memoize((question: Question) => loadOf(question).tokens);

function textsOf({ background, unlisted, intent = "" }: Question): string[] {
  return [...background, unlisted, intent];
}

function blocksOf(listings: Listing[], lookedUp: Excerpt[]): Block[] {
  return [...listings.flatMap(listingBlocks), ...lookedUp.map(excerptBlock)];
}

const listingBlocks = memoize(({ family, chosen, digest, tokens, excerpts }: Listing): Block[] => [
  [chosen ? digest : family, tokens],
  ...excerpts.map(excerptBlock),
]);

function excerptBlock(excerpt: Excerpt): Block {
  return [excerptDigest(excerpt), excerptTokens(excerpt)];
}

function sumOf(blocks: Map<unknown, number>): number {
  return [...blocks.values()].reduce((sum, size) => sum + size, 0);
}
