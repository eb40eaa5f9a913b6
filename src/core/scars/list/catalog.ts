import { listPaths } from "../../git/list";
import type { Repository } from "../../git/repository";
import { groupBy } from "../../system/group-by";
import { isInside, readBytes } from "../files/text-file";
import { hasMarker } from "../marker";
import { readRecords, type ScarRecord } from "../records";
import type { Scar } from "../scar";
import { listScars } from "./list";

export interface ScarList {
  open: Scar[];
  /** Resolved with a reply, the latest first. */
  answered: ScarRecord[];
}

/** More would not fit on a command line. */
const MOST_PATHSPECS = 50;

/** Keeps a repository's scars listed. After one search, an update reads only what changed, and seldom runs git. */
export class ScarCatalog {
  private open: Map<string, Scar[]> | undefined;
  /** Each file's records when it was last listed. */
  private recorded = new Map<string, string>();
  /** Whether git lists a file that has a marker. Build output has copies of scars, and is ignored. */
  private readonly isOwn = new Map<string, boolean>();

  constructor(private readonly repository: Repository) {}

  /** `touched` names the files and folders that changed. Changed records are noticed anyway. Calls must not overlap. */
  async update(touched: string[] | "all"): Promise<ScarList> {
    const { open, recorded } = this;
    // After a failure, the next update starts afresh.
    this.open = undefined;
    this.recorded = recordsByPath(readRecords(this.repository.gitDir));

    if (!open || touched === "all" || movesFolderOf([...open.keys()], touched)) {
      this.isOwn.clear();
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

    const answered = readRecords(this.repository.gitDir).filter(({ answer }) => answer !== undefined);
    return {
      open: [...this.open.values()].flat().sort((a, b) => a.path.localeCompare(b.path)),
      answered: answered.sort((a, b) => (b.resolvedAt ?? "").localeCompare(a.resolvedAt ?? "")),
    };
  }

  private async markedAmong(paths: string[]): Promise<string[]> {
    const marked = paths.filter((path) => {
      const bytes = isInside(path) && this.isOwn.get(path) !== false && readBytes(this.repository.root, path);
      return Buffer.isBuffer(bytes) && hasMarker(bytes);
    });
    const unknown = marked.filter((path) => !this.isOwn.has(path));
    if (unknown.length > 0) {
      const pathspecs = unknown.length > MOST_PATHSPECS ? [] : unknown.map((path) => `:(literal)${path}`);
      const own = new Set(await listPaths(this.repository, "both", ...pathspecs));
      unknown.forEach((path) => this.isOwn.set(path, own.has(path)));
    }
    return marked.filter((path) => this.isOwn.get(path));
  }
}

/** A watcher reports a folder that is renamed or deleted without its files. */
function movesFolderOf(paths: string[], touched: string[]): boolean {
  const names = new Set(touched);
  return paths.some((path) => [...path.matchAll(/\//g)].some(({ index }) => names.has(path.slice(0, index))));
}

function recordsByPath(records: ScarRecord[]): Map<string, string> {
  const open = records.filter(({ state }) => state !== "resolved");
  return new Map(
    [...groupBy(open, ({ path }) => path)].map(([path, own]) => [
      path,
      JSON.stringify(own.map(({ id, kind, text }) => [id, kind, text])),
    ]),
  );
}
