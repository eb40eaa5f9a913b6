// The one door to the repository beyond the change. Whatever a model reads of it has passed `read`.
import { readContents } from "../../git/content/read";
import type { Entry } from "../../git/entry";
import { grepLines, type Match, type Search } from "../../git/grep";
import { entriesOnDisk, listPaths, listSide } from "../../git/list";
import type { Project } from "../../git/repository";
import { loadIgnoreLists, type Checklist } from "../../rules";
import { memoizeByText } from "../../system/memoize";
import { isSecretPath } from "../../system/secrets";
import { currentLines } from "../../text/compare-lines";
import { maskLines } from "../../text/mask-secrets";
import { readAttributes } from "../select/attributes";
import type { Origin } from "../select/select";
import { maskedLines, type SelectedFile } from "../select/selected-file";
import { kindByName, skipByName } from "../select/skip";
import type { SkipReason } from "../select/skip-reasons";

/** A file's lines with their secrets masked, or why it may not be read. */
export type Text = string[] | SkipReason | "missing";

const LONGEST_SEARCHED_LINE = 1000;
/** No person wrote these, but they hold no secret, and a model may ask for one. */
const READ_ON_REQUEST: (SkipReason | undefined)[] = [undefined, "lock", "generated", "minified", "merged"];

/** The reviewed side of a change: its own files, and the tracked ones. With no `origin`, only its own. */
export class Snapshot {
  private readonly changed: Map<string, SelectedFile>;
  private readonly texts = new Map<string, Text>();
  private tracked: Promise<Map<string, Entry | undefined>> | undefined;

  constructor(
    private readonly project: Project,
    private readonly checklist: Checklist,
    files: SelectedFile[],
    private readonly origin: Origin | undefined,
  ) {
    this.changed = new Map(files.map((file) => [file.path, file]));
    for (const file of files) {
      if (file.status === "deleted") {
        this.texts.set(file.path, "missing");
      } else if (!file.skip) {
        const lines = currentLines(maskedLines(file)).map(({ text }) => text);
        this.texts.set(file.path, lines);
      } else if (!READ_ON_REQUEST.includes(file.skip) || !origin) {
        this.texts.set(file.path, file.skip);
      }
    }
  }

  async paths(): Promise<string[]> {
    const all = new Set([...(await this.listTracked()).keys(), ...this.changed.keys()]);
    return [...all].filter((path) => this.texts.get(path) !== "missing" && !this.checklist.ignores(path));
  }

  /**
   * The lines that match, in files that people write. Nothing when there are too many. These lines have not passed
   * `read`, so they only say where to look: neither they nor their number may be sent.
   */
  async search(search: Search): Promise<Match[] | undefined> {
    const { repository } = this.project;
    if (search.patterns.length === 0) {
      return [];
    }
    const found = repository && this.origin ? await grepLines(repository, this.origin.side, search) : [];
    // Git does not search a new file that is not tracked yet.
    const unsearched = [...this.changed.values()].filter((file) => !file.skip && (!this.origin || file.absolutePath));
    const expression = new RegExp(search.patterns.join("|"));
    const inChange = unsearched.flatMap((file) =>
      currentLines(maskedLines(file))
        .filter(({ text }) => text.length < LONGEST_SEARCHED_LINE && expression.test(text))
        .map(({ number, text }) => ({ path: file.path, line: number, text })),
    );
    const isWanted = memoizeByText((path) => {
      const file = this.changed.get(path);
      return file
        ? !file.skip && !file.absolutePath
        : !kindByName(path) && !isSecretPath(path) && !this.checklist.ignores(path);
    });
    return found && [...inChange, ...found.filter((it) => it.text.length < LONGEST_SEARCHED_LINE && isWanted(it.path))];
  }

  /** Reads any number of files with a fixed number of git processes. */
  async read(paths: string[]): Promise<(path: string) => Text> {
    const unknown = [...new Set(paths)].filter((path) => !this.texts.has(path));
    const entries = await this.entriesAt(unknown);
    const barriers = await this.barriersOf(entries);
    const readable = entries.filter(({ path }) => !barriers.get(path));
    const contents = await readContents(this.project, readable, this.origin?.side);
    for (const entry of entries) {
      const { lines = [], skip = barriers.get(entry.path) } = contents.get(entry) ?? {};
      this.texts.set(entry.path, skip ?? maskLines(lines.map(({ text }) => text)));
    }
    return (path) => this.texts.get(path) ?? "missing";
  }

  /** Whether these files may still be read. The ignore lists and attributes on disk can change on their own. */
  async allows(paths: string[]): Promise<boolean> {
    const unchanged = [...new Set(paths)].filter((path) => !this.changed.has(path));
    const barriers = await this.barriersOf(unchanged.map((path) => ({ path, status: "present", kind: "file" })));
    return [...barriers.values()].every((barrier) => !barrier);
  }

  private async barriersOf(entries: Entry[]): Promise<Map<string, SkipReason | undefined>> {
    if (!this.origin || entries.length === 0) {
      return new Map();
    }
    const paths = entries.map(({ path }) => path);
    const [attributes, ignores] = await Promise.all([
      readAttributes(this.project, { entries, side: this.origin.side }),
      loadIgnoreLists(this.origin.policy, paths),
    ]);
    return new Map(
      entries.map((entry) => {
        const skip = skipByName(entry, attributes.get(entry.path), { ...this.checklist, ignores });
        return [entry.path, READ_ON_REQUEST.includes(skip) ? undefined : skip];
      }),
    );
  }

  /** A path that git does not list is never opened, so none leads outside the repository or to an untracked file. */
  private async entriesAt(paths: string[]): Promise<Entry[]> {
    const tracked = paths.length > 0 ? await this.listTracked() : new Map<string, Entry>();
    return paths
      .filter((path) => tracked.has(path))
      .flatMap((path) => tracked.get(path) ?? entriesOnDisk(this.project.root, [path], "present"));
  }

  private listTracked(): Promise<Map<string, Entry | undefined>> {
    const { project, origin } = this;
    const list = async (): Promise<[string, Entry | undefined][]> => {
      if (!project.repository || !origin) {
        return [];
      }
      return origin.side === "disk"
        ? (await listPaths(project.repository, "tracked")).map((path) => [path, undefined])
        : (await listSide(project, origin.side)).map((entry) => [entry.path, entry]);
    };
    return (this.tracked ??= list().then((entries) => new Map(entries)));
  }
}
