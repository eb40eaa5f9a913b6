// What `learn` keeps between runs. A stored format: docs/learn.md describes it, and later releases must read it.
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { JsonStore } from "../storage/json-store";
import { withLock } from "../storage/lock";
import { typedReport, type Report } from "./complaints";

const MOST_SETTLED = 20_000;

const memoryShape = z.object({
  /** Complaints that were typed, and that no proposal has settled yet. */
  typed: z.array(z.string()),
  /** The ids of the reports whose proposal was accepted or refused. */
  settled: z.array(z.string()),
});
type Memory = z.output<typeof memoryShape>;

const storeOf = (repository: Repository) => new JsonStore(statePath(repository, "complaints.json"), memoryShape);

export function readMemory(repository: Repository): Memory {
  return storeOf(repository).readOrRefuse({ typed: [], settled: [] });
}

export function keepTyped(repository: Repository, texts: string[]): Promise<void> {
  const added = texts.map((text) => typedReport(text).text);
  return update(repository, (memory) => ({ ...memory, typed: [...new Set([...memory.typed, ...added])] }));
}

export function settle(repository: Repository, reports: Report[]): Promise<void> {
  const ids = new Set(reports.map(({ id }) => id));
  return update(repository, (memory) => ({
    ...memory,
    typed: memory.typed.filter((text) => !ids.has(typedReport(text).id)),
    settled: [...new Set([...memory.settled, ...ids])].slice(-MOST_SETTLED),
  }));
}

function update(repository: Repository, change: (memory: Memory) => Memory): Promise<void> {
  const store = storeOf(repository);
  return withLock(store.path, () => store.write(change(readMemory(repository))));
}
