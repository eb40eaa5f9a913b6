import { estimateTokens } from "../../models/task";
import type { Rule } from "../../rules";
import { groupBy } from "../../system/group-by";
import { memoize } from "../../system/memoize";
import { describeRule } from "./prompt";
import type { Question } from "./question";

export interface Capacity {
  slots: number;
  /** Tokens for rules and files in one request. */
  room: number;
}

/** A model judges worse as rules and text pile into one prompt. These hold whenever it has slots to spare. */
export const COMFORTABLE_TOKENS = 40_000;
const COMFORTABLE_RULES = 15;
export const MOST_RULES = 40;

/** Typical of hosted models. Only the proportions matter: a rule's share of the reply outweighs thousands of tokens read. */
export const ESTIMATE = {
  waitSeconds: 1.5,
  readPerSecond: 20_000,
  writtenPerSecond: 80,
  writtenPerRule: 40,
  writtenPrice: 5,
  instructionTokens: 600,
};

/** What it is worth paying to wait a second less: about a cent at a mid-priced model's rates. */
const TOKENS_FOR_A_SECOND = 6000;

/** What a request would hold. A block is a rule, a listing or other text, and is paid for once however many share it. */
interface Load<Item> {
  questions: Item[];
  rules: Set<Rule>;
  /** A file appears once in a request, so each path maps to one family of listings. */
  listings: Map<string, string>;
  blocks: Map<unknown, number>;
  tokens: number;
}

interface Limits {
  rules: number;
  tokens: number;
  room: number;
}

/** Shares questions out among requests. Free slots are used while the time saved is worth the tokens. */
export function pack<Item extends Question>(questions: Item[], { slots, room }: Capacity): Item[][] {
  const views = [
    ...groupBy(questions, ({ reach, listings }) => [reach, ...listings.map((it) => it.family)].join()).values(),
  ];
  const planFor = (rules: number, tokens: number) => fill(views, { rules, tokens: Math.min(tokens, room), room });

  let plans = [slots === 1 ? planFor(MOST_RULES, room) : planFor(COMFORTABLE_RULES, COMFORTABLE_TOKENS)];
  if (slots > 1 && (plans[0]?.length ?? 0) < slots) {
    const sizes = [1, 0.5, 0.25].map((share) => COMFORTABLE_TOKENS * share);
    plans = [COMFORTABLE_RULES, 10, 7, 5, 4, 3, 2].flatMap((rules) => sizes.map((tokens) => planFor(rules, tokens)));
  }
  const best = plans.reduce((one, other) => (badness(other, slots) < badness(one, slots) ? other : one));
  return best.sort((a, b) => secondsOf(b) - secondsOf(a)).map((load) => load.questions);
}

/** The tokens of a request that holds only this question. */
export function tokensOf(question: Question): number {
  return loadOf(question).tokens;
}

/** `views` are the questions that read the same listings, in the order of their paths. */
function fill<Item extends Question>(views: Item[][], limits: Limits): Load<Item>[] {
  // Neighbouring files that face the same rules queue in one lane, and fill its requests one after another.
  const hands = views.flatMap((view) => deal(view, Math.ceil(view.length / limits.rules)));
  const lanes = groupBy(hands, (hand) => hand.map(({ reach, rule }) => `${reach} ${rule.path} ${rule.line}`).join());
  const loads = [...lanes.values()].flatMap((lane) =>
    gather(lane.flat().map(loadOf), limits, (open) => open.slice(-1)),
  );
  return gather(loads, limits, (open) => open.slice(-50));
}

/** Like cards, because neighbouring rules tend to break together, and each finding is slow to write. */
function deal<Item>(items: Item[], hands: number): Item[][] {
  return Array.from({ length: hands }, (_, hand) => items.filter((_, index) => index % hands === hand));
}

function gather<Item extends Question>(
  loads: Load<Item>[],
  limits: Limits,
  candidates: (open: Load<Item>[]) => Load<Item>[],
) {
  const gathered: Load<Item>[] = [];
  for (const load of loads) {
    const host = candidates(gathered).find((open) => fits(open, load, limits));
    if (host) {
      absorb(host, load);
    } else {
      gathered.push(absorb(emptyLoad(), load));
    }
  }
  return gathered;
}

function fits(host: Load<Question>, guest: Load<Question>, limits: Limits): boolean {
  const newRules = [...guest.rules].filter((rule) => !host.rules.has(rule)).length;
  if (host.questions[0]?.reach !== guest.questions[0]?.reach || host.rules.size + newRules > limits.rules) {
    return false;
  }
  const tokens = [...guest.blocks].reduce((sum, [block, size]) => sum + growth(host, block, size), host.tokens);
  const listings = [...guest.listings];
  const addsFile = listings.some(([path]) => !host.listings.has(path));
  const clashes = listings.some(([path, family]) => (host.listings.get(path) ?? family) !== family);
  return !clashes && tokens <= (addsFile ? limits.tokens : limits.room);
}

function absorb<Item>(host: Load<Item>, guest: Load<Item>): Load<Item> {
  guest.questions.forEach((question) => host.questions.push(question));
  guest.rules.forEach((rule) => host.rules.add(rule));
  guest.listings.forEach((family, path) => host.listings.set(path, family));
  guest.blocks.forEach((size, block) => {
    host.tokens += growth(host, block, size);
    host.blocks.set(block, Math.max(size, host.blocks.get(block) ?? 0));
  });
  return host;
}

function growth(host: Load<unknown>, block: unknown, size: number): number {
  return Math.max(0, size - (host.blocks.get(block) ?? 0));
}

function emptyLoad<Item>(): Load<Item> {
  return { questions: [], rules: new Set(), listings: new Map(), blocks: new Map(), tokens: 0 };
}

const ruleTokens = memoize((rule: Rule) => estimateTokens(describeRule(rule) + rule.group) + 5);

function loadOf<Item extends Question>(question: Item): Load<Item> {
  const listings = [...question.listings, ...question.references];
  const blocks = new Map<unknown, number>([
    [question.rule, ruleTokens(question.rule)],
    ...listings.map(({ family, tokens }) => [family, tokens] as const),
    ...[...question.context, question.unlisted].map((text) => [text, estimateTokens(text)] as const),
  ]);
  return {
    questions: [question],
    rules: new Set([question.rule]),
    listings: new Map(listings.map(({ file, family }) => [file.path, family])),
    blocks,
    tokens: [...blocks.values()].reduce((sum, size) => sum + size),
  };
}

function secondsOf({ tokens, rules }: Load<unknown>): number {
  return (
    ESTIMATE.waitSeconds +
    tokens / ESTIMATE.readPerSecond +
    (rules.size * ESTIMATE.writtenPerRule) / ESTIMATE.writtenPerSecond
  );
}

function priceOf({ tokens, rules }: Load<unknown>): number {
  return ESTIMATE.instructionTokens + tokens + rules.size * ESTIMATE.writtenPerRule * ESTIMATE.writtenPrice;
}

/** The wait and the price together, in tokens. */
function badness(plan: Load<unknown>[], slots: number): number {
  const busyUntil = Array<number>(Math.min(slots, plan.length)).fill(0);
  for (const seconds of plan.map(secondsOf).sort((a, b) => b - a)) {
    const earliest = Math.min(...busyUntil);
    busyUntil[busyUntil.indexOf(earliest)] = earliest + seconds;
  }
  return Math.max(0, ...busyUntil) * TOKENS_FOR_A_SECOND + plan.reduce((sum, load) => sum + priceOf(load), 0);
}
