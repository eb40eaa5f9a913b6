import { estimateTokens } from "../../models/task";
import type { Rule } from "../../rules";
import { groupBy } from "../../system/group-by";
import { memoize } from "../../system/memoize";
import { excerptDigest, excerptTokens } from "../context/excerpt";
import { describeRule } from "./prompt";
import { excerptsOf, type Question } from "./question";

export interface Capacity {
  slots: number;
  /** Tokens for rules and files in one request. */
  room: number;
}

/** A model judges worse as rules and text pile into one prompt. These hold whenever it has slots to spare. */
export const COMFORTABLE_TOKENS = 40_000;
const COMFORTABLE_RULES = 15;
export const MOST_RULES = 40;

/** What a model writes for each rule of a request, its thinking included. That takes about half a second. */
export const WRITTEN_PER_RULE = 40;
const RULES_IN_A_SECOND = 2;
/** What it is worth paying not to wait for one more rule: about a cent at a mid-priced model's rates. */
const TOKENS_FOR_A_RULE = 6000;
const INSTRUCTION_TOKENS = 800;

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
export function pack<Item extends Question>(questions: Item[], capacity: Capacity): Item[][] {
  const fewest = fewestLoads(questions, capacity);
  const rules = mostRules(fewest);
  const tokens = fewest.reduce((sum, load) => sum + load.tokens + INSTRUCTION_TOKENS, 0);
  // Sharing the rules out n ways divides the wait by n, and multiplies what is read by n. This n makes the sum least.
  const bestWays = Math.round(Math.sqrt((TOKENS_FOR_A_RULE * rules) / tokens));
  const mostWays = Math.min(bestWays, Math.ceil(rules / 2), Math.floor(capacity.slots / fewest.length));

  let plan = fewest;
  for (let ways = 2; ways <= mostWays; ways++) {
    const wider = fill(questions, Math.ceil(rules / ways), COMFORTABLE_TOKENS, capacity.room);
    plan = isWorthMoreRequests(wider, plan) ? wider : plan;
  }
  const slowestFirst = capacity.slots > 1 ? plan.sort((a, b) => b.rules.size - a.rules.size) : plan;
  return slowestFirst.map((load) => load.questions);
}

/** Leaves free slots unused. It is for questions that are answered so quickly that nobody would notice the gain. */
export function packTightly<Item extends Question>(questions: Item[], capacity: Capacity): Item[][] {
  return fewestLoads(questions, capacity).map((load) => load.questions);
}

/** Fills one request after another with about `tokens` each. A file's questions stay together while there is room. */
export function packInOrder<Item extends Question>(questions: Item[], tokens: number, room: number): Item[][] {
  const limits = { rules: MOST_RULES, tokens: Math.min(tokens, room), room };
  return gather(questions.map(loadOf), limits, (open) => open.slice(-1)).map((load) => load.questions);
}

/** The tokens of one request that held them all. */
export function totalTokens(questions: Question[]): number {
  return questions.map(loadOf).reduce(absorb, emptyLoad()).tokens;
}

/** The tokens of a request that holds only this question. */
export function tokensOf(question: Question): number {
  return loadOf(question).tokens;
}

/** A file is sent once more only if each added request saves a second. */
function isWorthMoreRequests(wider: Load<unknown>[], plan: Load<unknown>[]): boolean {
  const filesSent = (loads: Load<unknown>[]) => loads.reduce((sum, load) => sum + load.listings.size, 0);
  const rulesSaved = mostRules(plan) - mostRules(wider);
  return filesSent(wider) > filesSent(plan)
    ? rulesSaved >= RULES_IN_A_SECOND * (wider.length - plan.length)
    : rulesSaved > 0;
}

/** The request with the most rules decides how long the user waits. */
function mostRules(loads: Load<unknown>[]): number {
  return loads.reduce((most, load) => Math.max(most, load.rules.size), 1);
}

function fewestLoads<Item extends Question>(questions: Item[], { slots, room }: Capacity): Load<Item>[] {
  return slots === 1
    ? fill(questions, MOST_RULES, room, room)
    : fill(questions, COMFORTABLE_RULES, COMFORTABLE_TOKENS, room);
}

function fill<Item extends Question>(questions: Item[], rules: number, tokens: number, room: number): Load<Item>[] {
  const limits = { rules, tokens: Math.min(tokens, room), room };
  // A view is the questions that read the same listings.
  const views = groupBy(questions, ({ reach, listings }) => [reach, ...listings.map((it) => it.family)].join());
  // Neighbouring files that face the same rules queue in one lane, and fill its requests one after another.
  const hands = [...views.values()].flatMap((view) => deal(view, Math.ceil(view.length / rules)));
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
  const [one, other] = [host.questions[0], guest.questions[0]];
  if (one?.reach !== other?.reach || one?.intent !== other?.intent || host.rules.size + newRules > limits.rules) {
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
    ...listings.map(({ family, chosen, digest, tokens }) => [chosen ? digest : family, tokens] as const),
    ...excerptsOf(question).map((it) => [excerptDigest(it), excerptTokens(it)] as const),
    ...[...question.background, question.unlisted, question.intent ?? ""].map(
      (text) => [text, estimateTokens(text)] as const,
    ),
  ]);
  return {
    questions: [question],
    rules: new Set([question.rule]),
    listings: new Map(listings.map(({ file, family }) => [file.path, family])),
    blocks,
    tokens: [...blocks.values()].reduce((sum, size) => sum + size),
  };
}
