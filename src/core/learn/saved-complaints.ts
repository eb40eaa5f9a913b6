// What `learn` keeps between runs. A stored format: docs/formats.md describes it, and later releases must read it.
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { JsonStore } from "../storage/json-store";
import { withLock } from "../storage/lock";
import { typedOccurrence, type Occurrence } from "./complaints";

const MAX_SETTLED = 20_000;
const MAX_REFUSED = 200;

const refusalShape = z.object({ rule: z.string(), date: z.string(), occurrences: z.array(z.string()) });
export type Refusal = z.output<typeof refusalShape>;

const savedShape = z.object({
  /** Complaints that were typed, and that no proposal has settled yet. */
  typed: z.array(z.string()),
  /** The ids of the occurrences whose proposal was accepted or refused. */
  settled: z.array(z.string()),
  /** The rules that were refused, oldest first. A file from 0.1.0 has none. */
  refused: z._default(z.array(refusalShape), []),
});
type SavedComplaints = z.output<typeof savedShape>;

const storeOf = (repository: Repository) => new JsonStore(statePath(repository, "complaints.json"), savedShape);

export function readSavedComplaints(repository: Repository): SavedComplaints {
  return storeOf(repository).readOrRefuse({ typed: [], settled: [], refused: [] });
}

export function saveTyped(repository: Repository, texts: string[]): Promise<void> {
  const added = texts.map((text) => typedOccurrence(text).text);
  return update(repository, (saved) => ({ ...saved, typed: [...new Set([...saved.typed, ...added])] }));
}

/** Closes a proposal's complaints. `refused` takes the place of the earlier refusals of its rules. */
export function markSettled(
  repository: Repository,
  occurrences: Occurrence[],
  { earlier, refused }: { earlier: Refusal[]; refused: Refusal[] },
): Promise<void> {
  const ids = new Set(occurrences.map(({ id }) => id));
  const stands = ({ rule }: Refusal) => !earlier.some((it) => it.rule === rule);
  return update(repository, (saved) => ({
    ...saved,
    typed: saved.typed.filter((text) => !ids.has(typedOccurrence(text).id)),
    settled: [...new Set([...saved.settled, ...ids])].slice(-MAX_SETTLED),
    refused: [...saved.refused.filter(stands), ...refused].slice(-MAX_REFUSED),
  }));
}

function update(repository: Repository, change: (saved: SavedComplaints) => SavedComplaints): Promise<void> {
  const store = storeOf(repository);
  return withLock(store.path, () => store.write(change(readSavedComplaints(repository))));
}
