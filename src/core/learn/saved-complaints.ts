// What `learn` keeps between runs. A stored format: docs/learn.md describes it, and later releases must read it.
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { JsonStore } from "../storage/json-store";
import { withLock } from "../storage/lock";
import { typedOccurrence, type Occurrence } from "./complaints";

const MAX_SETTLED = 20_000;

const savedShape = z.object({
  /** Complaints that were typed, and that no proposal has settled yet. */
  typed: z.array(z.string()),
  /** The ids of the occurrences whose proposal was accepted or refused. */
  settled: z.array(z.string()),
});
type SavedComplaints = z.output<typeof savedShape>;

const storeOf = (repository: Repository) => new JsonStore(statePath(repository, "complaints.json"), savedShape);

export function readSavedComplaints(repository: Repository): SavedComplaints {
  return storeOf(repository).readOrRefuse({ typed: [], settled: [] });
}

export function saveTyped(repository: Repository, texts: string[]): Promise<void> {
  const added = texts.map((text) => typedOccurrence(text).text);
  return update(repository, (saved) => ({ ...saved, typed: [...new Set([...saved.typed, ...added])] }));
}

export function markSettled(repository: Repository, occurrences: Occurrence[]): Promise<void> {
  const ids = new Set(occurrences.map(({ id }) => id));
  return update(repository, (saved) => ({
    ...saved,
    typed: saved.typed.filter((text) => !ids.has(typedOccurrence(text).id)),
    settled: [...new Set([...saved.settled, ...ids])].slice(-MAX_SETTLED),
  }));
}

function update(repository: Repository, change: (saved: SavedComplaints) => SavedComplaints): Promise<void> {
  const store = storeOf(repository);
  return withLock(store.path, () => store.write(change(readSavedComplaints(repository))));
}
