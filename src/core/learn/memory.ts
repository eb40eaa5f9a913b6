// What `learn` keeps between runs. A stored format: docs/learn.md describes it, and later releases must read it.
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { parseJson } from "../system/json";
import { withLock } from "../system/lock";
import { writeAtomically } from "../system/write";
import { typedReport, type Report } from "./complaints";

const MOST_SETTLED = 20_000;

const memoryShape = z.object({
  version: z.literal(1),
  /** Complaints that were typed, and that no proposal has settled yet. */
  typed: z.array(z.string()),
  /** The ids of the reports whose proposal was accepted or refused. */
  settled: z.array(z.string()),
});
type Memory = z.output<typeof memoryShape>;

const pathOf = (repository: Repository) => statePath(repository, "complaints.json");

export function readMemory(repository: Repository): Memory {
  const bytes = readIfPresent(pathOf(repository));
  const memory: Memory | undefined = bytes
    ? parseJson(bytes.toString(), memoryShape)
    : { version: 1, typed: [], settled: [] };
  if (!memory) {
    throw new KanzakiError(
      "bad-input",
      t`${pathOf(repository)} is damaged or from a newer Kanzaki. Update Kanzaki, or move the file away to start afresh.`,
    );
  }
  return memory;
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
  const path = pathOf(repository);
  return withLock(path, () => writeAtomically(path, JSON.stringify(change(readMemory(repository))), { private: true }));
}
