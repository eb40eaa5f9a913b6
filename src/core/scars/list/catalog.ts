import { listPaths, literal } from "../../git/list";
import type { Repository } from "../../git/repository";
import { foldersAbove } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { AnswerList } from "../answers/answer-list";
import type { Answer } from "../answers/answers";
import { isInside, readBytes } from "../files/text-file";
import { hasMarker } from "../marker";
import { mayBeOpen, readRecords, type ScarRecord } from "../records";
import type { Scar } from "../scar";
import { listScars } from "./list";

export interface ScarList {
  open: Scar[];
  /** The latest first. */
  answered: Answer[];
}

/** More would not fit on a command line. */
const MOST_PATHSPECS = 50;

/** An up-to-date list of a repository's scars. After one search, an update reads only what changed. */
export class ScarCatalog {
  private open: Map<string, Scar[]> | undefined;
  /** Each file's records when it was last listed. */
  private recorded = new Map<string, string>();
  /**
   * For each file with a marker, whether git lists it. Ignored build output has copies of scars, which do not count.
   */
  private readonly isListed = new Map<string, boolean>();
  private readonly answers: AnswerList;

  constructor(private readonly repository: Repository) {
    this.answers = new AnswerList(repository);
  }

  /** `touched` names the files and folders that changed. Changed records are noticed anyway. Calls must not overlap. */
  async update(touched: string[] | "all"): Promise<ScarList> {
    const { open, recorded } = this;
    // After a failure, the next update starts afresh.
    this.open = undefined;
    this.recorded = recordsByPath(readRecords(this.repository.gitDir));

    if (!open || touched === "all" || movesFolderOf([...open.keys()], touched)) {
      this.isListed.clear();
      this.open = groupBy(await listScars(this.repository), ({ path }) => path);
    } else {
      const rewritten = [...recorded.keys(), ...this.recorded.keys()].filter(
        (path) => recorded.get(path) !== this.recorded.get(path),
      );
      const isKnown = (path: string) => open.has(path) || this.recorded.has(path);
      const marked = await this.markedAmong(touched.filter((path) => !isKnown(path)));
      const paths = [...rewritten, ...touched.filter(isKnown), ...marked];
      const listed = groupBy(await listScars(this.repository, paths), ({ path }) => path);
      paths.forEach((path) => open.delete(path));
      this.open = new Map([...open, ...listed]);
    }

    return {
      open: [...this.open.values()].flat().sort((a, b) => a.path.localeCompare(b.path)),
      answered: await this.answers.update(touched),
    };
  }

  private async markedAmong(paths: string[]): Promise<string[]> {
    const marked = paths.filter((path) => {
      const bytes = isInside(path) && this.isListed.get(path) !== false && readBytes(this.repository.root, path);
      return Buffer.isBuffer(bytes) && hasMarker(bytes);
    });
    const unknown = marked.filter((path) => !this.isListed.has(path));
    if (unknown.length > 0) {
      const pathspecs = unknown.length > MOST_PATHSPECS ? [] : unknown.map(literal);
      const listed = new Set(await listPaths(this.repository, "both", ...pathspecs));
      unknown.forEach((path) => this.isListed.set(path, listed.has(path)));
    }
    return marked.filter((path) => this.isListed.get(path));
  }
}

/** A watcher reports a folder that is renamed or deleted without its files. */
function movesFolderOf(paths: string[], touched: string[]): boolean {
  const names = new Set(touched);
  return paths.some((path) => foldersAbove(path).some((folder) => names.has(folder)));
}

function recordsByPath(records: ScarRecord[]): Map<string, string> {
  const open = records.filter(mayBeOpen);
  return new Map(
    [...groupBy(open, ({ path }) => path)].map(([path, own]) => [
      path,
      JSON.stringify(own.map(({ id, kind, text, state, author }) => [id, kind, text, state, author === "agent"])),
    ]),
  );
}
