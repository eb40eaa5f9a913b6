// The undo history on disk: one numbered file for each entry. docs/formats.md has the format.
import { renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../../git/repository";
import { JsonStore } from "../../storage/json-store";
import { KanzakiError } from "../../system/error";
import { isOutside, listIfPresent, pathFrom, removeIfPresent, unlessMissing } from "../../system/files";
import { baselineShape, storePath } from "../baseline/store";

/** The limit for each kind of entry. So scars and resets never push out a revert that has the only copy of a file. */
export const MAX_ENTRIES = 100;
const MAX_BYTES = 200_000_000;

const bytes = z.codec(z.string(), z.instanceof(Buffer), {
  decode: (text) => Buffer.from(text, "base64"),
  encode: (buffer) => buffer.toString("base64"),
}) as z.ZodMiniType<Buffer, string>;

const item = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("absent") }),
  z.object({ kind: z.literal("file"), bytes, mode: z.int() }),
  z.object({ kind: z.literal("symlink"), bytes }),
]);

const path = z.string();
const entryShape = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("scar"), path, id: z.string() }),
  /** A reset of the baseline, with the one that it replaced. */
  z.object({ kind: z.literal("baseline"), baseline: baselineShape }),
  /** A revert of a rename. The file went from `path` back to `oldPath`. */
  z.object({ kind: z.literal("move"), path, oldPath: path }),
  /** A revert of a whole file. `taken` is what was there, and `written` is the fingerprint of what replaced it. */
  z.object({ kind: z.literal("file"), path, taken: item, written: z.string() }),
  /**
   * A revert of one hunk. `taken` is the bytes removed, `written` the file afterwards, and `span` the restored lines in
   * it.
   */
  z.object({
    kind: z.literal("lines"),
    path,
    taken: bytes,
    written: bytes,
    span: z.object({ start: z.int(), count: z.int() }),
  }),
]);
/** `deed` is the entry's name in the stored format. */
const fileShape = z.object({ deed: entryShape });

export type UndoEntry = z.output<typeof entryShape>;
export type RevertEntry = Extract<UndoEntry, { kind: "file" | "lines" }>;
export type MoveEntry = Extract<UndoEntry, { kind: "move" }>;

const NAME = /^-?\d+\.(scar|revert|baseline)\.json$/;
const kindOf = (name: string) => NAME.exec(name)?.[1];

/** The files that undoing it changes. */
export function pathsOf(entry: UndoEntry): string[] {
  return entry.kind === "baseline" ? [] : entry.kind === "move" ? [entry.path, entry.oldPath] : [entry.path];
}

/** Take the lock on `folder` before changing it. */
export class UndoStore {
  readonly folder: string;

  constructor(private readonly repository: Repository) {
    this.folder = join(dirname(storePath(repository)), "undo");
  }

  /** Oldest first. */
  names(): string[] {
    return listIfPresent(this.folder)
      .filter((name) => NAME.test(name))
      .sort((a, b) => parseInt(a) - parseInt(b));
  }

  /** A damaged entry moves to the bottom. It may have the only copy of a file, but must not block the rest. */
  read(name: string): UndoEntry {
    const entry = this.parse(name);
    if (!entry) {
      this.moveToBottom(name);
      throw new KanzakiError(
        "bad-input",
        t`${join(this.folder, name)} is damaged or from a newer Kanzaki, so nothing was undone. Undo again to go past it.`,
      );
    }
    return entry;
  }

  push(entry: UndoEntry): string {
    const kind = entry.kind === "scar" || entry.kind === "baseline" ? entry.kind : "revert";
    const name = `${parseInt(this.names().at(-1) ?? "0") + 1}.${kind}.json`;
    this.storeOf(name).write({ deed: entry }, { fsync: kind === "revert" });
    this.prune(this.names().filter((other) => kindOf(other) === kind));
    return name;
  }

  remove(name: string): void {
    removeIfPresent(join(this.folder, name));
  }

  removeScars(isClosed: (id: string) => boolean): void {
    for (const name of this.names().filter((it) => kindOf(it) === "scar")) {
      const entry = this.parse(name);
      if (entry?.kind === "scar" && isClosed(entry.id)) {
        this.remove(name);
      }
    }
  }

  moveToBottom(name: string): void {
    const lowest = name.replace(/^-?\d+/, String(parseInt(this.names()[0] ?? "0") - 1));
    unlessMissing(() => renameSync(join(this.folder, name), join(this.folder, lowest)));
  }

  private storeOf(name: string) {
    return new JsonStore(join(this.folder, name), fileShape, (value) => z.encode(fileShape, value));
  }

  private parse(name: string): UndoEntry | undefined {
    const { root } = this.repository;
    const entry = this.storeOf(name).read()?.deed;
    return entry && pathsOf(entry).some((it) => isOutside(pathFrom(root, join(root, it)))) ? undefined : entry;
  }

  /** Drops the oldest by file time, which `moveToBottom` does not change. */
  private prune(names: string[]): void {
    const files = names.map((name) => ({ name, stats: statSync(join(this.folder, name)) }));
    const newestFirst = files.reverse().sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let total = 0;
    for (const [index, { name, stats }] of newestFirst.entries()) {
      total += stats.size;
      if (name !== names.at(-1) && (index >= MAX_ENTRIES || total > MAX_BYTES)) {
        this.remove(name);
      }
    }
  }
}
