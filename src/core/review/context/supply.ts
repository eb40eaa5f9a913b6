// What a model is shown around each changed file without asking. It takes two searches and one read, for any change.
import * as z from "zod/mini";
import { estimateTokens } from "../../models/task";
import { isTest } from "../../system/source-paths";
import type { SelectedFile } from "../select/selected-file";
import { withinBudget, type Offer } from "./budget";
import { excerptShape, note, numbersFrom } from "./excerpt";
import { definitionOffers, useOffers } from "./offers";
import { planContext, type Plan } from "./plan";
import { regionShape, regionsOf } from "./regions";
import type { Snapshot } from "./snapshot";
import { surroundingsFor } from "./surroundings";

export const fileContextShape = z.object({
  /** The file's own lines to show, as it now stands. */
  surroundings: z.array(z.object({ start: z.number(), end: z.number() })),
  regions: z.array(regionShape),
  /** The most useful first. */
  excerpts: z.array(excerptShape),
});

export type FileContext = z.output<typeof fileContextShape>;

/** Parsing is the slow part, so a large change gets fewer definitions for each file. */
const MOST_DEFINERS = 300;
/** A use that is left out may be the one that breaks, and one line of it costs little. */
const OVERDRAFT = 0.75;

export async function supplyContext(files: SelectedFile[], snapshot: Snapshot): Promise<Map<string, FileContext>> {
  const plans = await planContext(files, snapshot);
  const definers = plans.flatMap((plan) => plan.definers).sort((a, b) => b.used.weight - a.used.weight);
  const parsed = new Set([...new Set(definers.flatMap(({ paths }) => paths))].slice(0, MOST_DEFINERS));
  const users = plans.flatMap((plan) => plan.users.flatMap(({ paths }) => paths));
  const textOf = await snapshot.read([...parsed, ...users]);

  const contexts = new Map<string, FileContext>();
  for (const plan of plans) {
    const definitions = await definitionOffers(plan, (path) => (parsed.has(path) ? textOf(path) : "missing"));
    contexts.set(plan.target.source.path, contextFrom(plan, [...definitions, ...useOffers(plan, textOf)]));
  }
  return contexts;
}

function contextFrom(plan: Plan, offers: Offer[]): FileContext {
  const { source, changed } = plan.target;
  const surroundings = surroundingsFor(source, changed);
  const shown = new Set(surroundings.flatMap(({ start, end }) => numbersFrom(start, end)));
  const isShown = (path: string, line: number) => path === source.path && shown.has(line);
  const { excerpts, leftOut } = withinBudget(offers, budgetFor(plan), { isShown, overdraft: OVERDRAFT });

  const names = leftOut.map(({ brief }) => (brief.reason === "definition" ? "" : "more uses of ") + brief.subject);
  const missing = [...new Set([...plan.ambiguous, ...names])].slice(0, 8);
  const notes = missing.length > 0 ? [note(`Left out for ${JSON.stringify(source.path)}: ${missing.join(", ")}`)] : [];
  return { surroundings, regions: regionsOf(source, changed, offers), excerpts: [...excerpts, ...notes] };
}

/** It grows with the file's own change, in steps, so that a fix seldom moves it. */
function budgetFor({ target: { changed, source }, share }: Plan): number {
  const size = estimateTokens(changed.map(({ text }) => text).join("\n"));
  return share * (isTest(source.path) ? 0.4 : 1) * Math.min(2000 + 1000 * Math.floor(size / 500), 8000);
}
