import { groupBy } from "../../system/group-by";
import { absorb, loadOf, tokensWith, type Load } from "./load";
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

/** What a model writes for each rule of a request, its thinking included. That takes about half a second. */
export const WRITTEN_PER_RULE = 40;
const RULES_IN_A_SECOND = 2;
/** What it is worth paying not to wait for one more rule: about a cent at a mid-priced model's rates. */
const TOKENS_FOR_A_RULE = 6000;
const INSTRUCTION_TOKENS = 800;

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
  return queue(questions, limits).map((load) => load.questions);
}

/** A file is sent once more only if each added request saves a second. */
function isWorthMoreRequests(wider: Load<unknown>[], plan: Load<unknown>[]): boolean {
  const filesSent = (loads: Load<unknown>[]) => loads.reduce((sum, load) => sum + load.families.size, 0);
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
  const loads = [...lanes.values()].flatMap((lane) => queue(lane.flat(), limits));
  return combine(loads, limits);
}

/** Like cards, because neighbouring rules tend to break together, and each finding is slow to write. */
function deal<Item>(items: Item[], hands: number): Item[][] {
  return Array.from({ length: hands }, (_, hand) => items.filter((_, index) => index % hands === hand));
}

/** Each question joins the last request if it fits there, and starts a new one if not. */
function queue<Item extends Question>(questions: Item[], limits: Limits): Load<Item>[] {
  const loads: Load<Item>[] = [];
  for (const question of questions) {
    const last = loads.at(-1);
    const guest = loadOf(question, last);
    if (last && fits(last, guest, limits)) {
      absorb(last, guest);
    } else {
      loads.push(loadOf(question));
    }
  }
  return loads;
}

/** Joins the requests that have room to spare. */
function combine<Item extends Question>(loads: Load<Item>[], limits: Limits): Load<Item>[] {
  const combined: Load<Item>[] = [];
  for (const load of loads) {
    const host = combined.slice(-50).find((open) => fits(open, load, limits));
    if (host) {
      absorb(host, load);
    } else {
      combined.push(load);
    }
  }
  return combined;
}

function fits(host: Load<Question>, guest: Load<Question>, limits: Limits): boolean {
  const newRules = [...guest.rules].filter((rule) => !host.rules.has(rule)).length;
  const [one, other] = [host.questions[0], guest.questions[0]];
  if (one?.reach !== other?.reach || one?.intent !== other?.intent || host.rules.size + newRules > limits.rules) {
    return false;
  }
  const families = [...guest.families];
  const addsFile = families.some(([path]) => !host.families.has(path));
  const clashes = families.some(([path, family]) => (host.families.get(path) ?? family) !== family);
  return !clashes && tokensWith(host, guest) <= (addsFile ? limits.tokens : limits.room);
}
