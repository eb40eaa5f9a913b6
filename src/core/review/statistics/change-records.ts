// What each rule did on each recent change. A change has a file of its own, so reviews need no lock.
import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../../git/repository";
import { statePath } from "../../git/state";
import type { Rule } from "../../rules";
import { JsonStore } from "../../storage/json-store";
import { digest } from "../../system/digest";
import { listIfPresent, removeIfPresent } from "../../system/files";

const CHANGES_KEPT = 500;

const ruleRecordShape = z.object({
  /** `fixed` and `dismissed` come only after `broken`. A rule that was never judged has none. */
  state: z.optional(z.enum(["not applicable", "passed", "broken", "fixed", "dismissed"])),
  /** While it is broken: some of its findings, and the kind of review that made them. */
  findings: z.optional(z.array(z.object({ id: z.string(), path: z.optional(z.string()) }))),
  foundBy: z.optional(z.string()),
  tokens: z.optional(z.number()),
  usd: z.optional(z.number()),
});
const changeRecordShape = z.object({ date: z.string(), rules: z.record(z.string(), ruleRecordShape) });

export type RuleRecord = z.output<typeof ruleRecordShape>;
/** `date` is of its first review, and `rules` are by `recordKeyOf`. */
export type ChangeRecord = z.output<typeof changeRecordShape>;

/** A rule keeps its records when it moves or its severity changes. Other words, globs or patterns make a new rule. */
export function recordKeyOf({ folder, text, globs, forbid, when }: Rule): string {
  return digest(folder, text, globs, forbid?.literal ?? "", when?.literal ?? "").slice(0, 12);
}

export function changeStore(repository: Repository, change: string): JsonStore<ChangeRecord> {
  return new JsonStore(join(statePath(repository, "stats"), `${change}.json`), changeRecordShape);
}

/** A damaged record is left out. */
export function readChangeRecords(repository: Repository): ChangeRecord[] {
  return storesOf(repository).flatMap((store) => store.read() ?? []);
}

/** It deletes a tenth more than it must, so that few reviews have to look at every file. */
export function pruneChangeRecords(repository: Repository): void {
  const stores = storesOf(repository);
  (stores.length > CHANGES_KEPT * 1.1 ? stores : [])
    .map(({ path }) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .slice(CHANGES_KEPT)
    .forEach(({ path }) => removeIfPresent(path));
}

function storesOf(repository: Repository): JsonStore<ChangeRecord>[] {
  const changes = listIfPresent(statePath(repository, "stats")).flatMap((name) => /^\w+(?=\.json$)/.exec(name) ?? []);
  return changes.map((change) => changeStore(repository, change));
}
