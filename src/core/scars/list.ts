import type { Repository } from "../git/repository";
import { searchWorkingTree } from "../git/search";
import { anchorLines } from "./anchor";
import { attribute } from "./attribute";
import { findScars } from "./find";
import { hasMarker, MARKER_PATTERN } from "./marker";
import { readRecords, type ScarRecord } from "./records";
import { committedScarOf, refreshed, resolved, scarOf, type Scar, type ScarredFile } from "./scar";
import { readBytes, sourceOf, type Source } from "./source";
import { updateRecords } from "./store";

type SurveyedFile = ScarredFile & { source: Source };

/**
 * The open scars in `paths`, or in the whole working tree, by path and line. It brings the records up to date:
 * a scar that was typed by hand gets one, and one whose comment is gone becomes history.
 */
export async function listScars(repository: Repository, paths?: string[]): Promise<Scar[]> {
  return (await survey(repository, paths)).scars;
}

export async function survey(repository: Repository, paths?: string[]) {
  const marked = paths ?? (await searchWorkingTree(repository, MARKER_PATTERN));
  for (;;) {
    const records = readRecords(repository.gitDir);
    const recorded = new Set(records.filter(({ state }) => state !== "resolved").map(({ path }) => path));
    const files: SurveyedFile[] = [];
    for (const path of [...new Set(paths ?? [...marked, ...recorded])].sort()) {
      files.push(...(await readFile(repository.root, path, recorded.has(path))));
    }

    const { scars, updated } = await reconcile(repository, files, records);
    const isUnchanged = (other: ScarRecord[]) => JSON.stringify(other) === JSON.stringify(records);
    // If another process changed the records meanwhile, it may have changed the files too: look again.
    if (
      isUnchanged(updated) ||
      (await updateRecords(repository.gitDir, (current) => (isUnchanged(current) ? updated : undefined)))
    ) {
      return { scars, files };
    }
  }
}

async function readFile(root: string, path: string, isRecorded: boolean): Promise<SurveyedFile[]> {
  const content = readBytes(root, path);
  const bytes = typeof content === "string" ? Buffer.alloc(0) : content;
  if (!isRecorded && !hasMarker(bytes)) {
    return [];
  }
  const source = await sourceOf(bytes);
  return [{ path, source, lines: anchorLines(path, source.text), comments: await findScars(path, source.text) }];
}

async function reconcile(repository: Repository, files: ScarredFile[], records: ScarRecord[]) {
  const owned = await attribute(repository, files, records);
  const seen = new Map<string, ScarRecord>();

  const scars = files.flatMap((file) => {
    const see = (record: ScarRecord, comment?: Scar["comment"]) => {
      const current = refreshed(record, file, comment);
      seen.set(current.id, current);
      return scarOf(current, comment);
    };
    const inside = file.comments.map((comment) => {
      const record = owned.get(comment);
      return record ? see(record, comment) : committedScarOf(file, comment);
    });
    const beside = records.filter((it) => it.path === file.path && it.place === "beside" && it.state === "open");
    return [...inside, ...beside.map((record) => see(record))].sort((a, b) => a.line - b.line);
  });

  const surveyed = new Set(files.map(({ path }) => path));
  const closed = records.map((it) => (it.state === "open" && surveyed.has(it.path) ? resolved(it) : it));
  return { scars, updated: [...new Map([...closed.map((it) => [it.id, it] as const), ...seen]).values()] };
}
