import type { Repository } from "../git/repository";
import { chooseBaseline, type BaselineChoice } from "./baseline/choose";
import { readStore } from "./baseline/store";
import { NO_CHANGES, scan } from "./changes/changes";
import { EVERYTHING } from "./changes/scope";
import { countUnread, seenIds } from "./seen";

/** What `countUnread` would give if a view started there now. Nothing is written. */
export async function scanUnread(repository: Repository, choice: BaselineChoice): Promise<number> {
  const stored = readStore(repository);
  const { id } = await chooseBaseline(repository, stored, choice);
  const files = [...(await scan(repository, id, NO_CHANGES, EVERYTHING)).files.values()];
  return countUnread({ files, seen: seenIds(files, new Set(stored?.seen)) });
}
