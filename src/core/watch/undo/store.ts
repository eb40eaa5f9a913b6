// The undo history on disk: a file for each deed, named by its place in the order. docs/terminal.md has the format.
import { renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../../git/repository";
import { JsonStore } from "../../storage/json-store";
import { KanzakiError } from "../../system/error";
import { isOutside, listIfPresent, pathFrom, unlessMissing } from "../../system/files";
import { storePath } from "../baseline/store";

/** Of each kind, so that scars never push out the only copy of a file. */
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
  /** A revert of a whole file: what stood there, and the fingerprint of what took its place. */
  z.object({ kind: z.literal("file"), path, taken: item, written: z.string() }),
  /** A revert of one hunk: the bytes that it took, the file as it left it, and the lines in there that it wrote. */
  z.object({
    kind: z.literal("lines"),
    path,
    taken: bytes,
    written: bytes,
    span: z.object({ start: z.int(), count: z.int() }),
  }),
]);
const fileShape = z.object({ deed: entryShape });

export type UndoEntry = z.output<typeof entryShape>;
export type RevertEntry = Exclude<UndoEntry, { kind: "scar" }>;

const NAME = /^-?\d+\.(scar|revert)\.json$/;
const isScar = (name: string) => name.endsWith(".scar.json");

/** Whoever changes it holds the folder's lock. */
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

  read(name: string): UndoEntry {
    const deed = this.parse(name);
    if (!deed) {
      throw new KanzakiError(
        "bad-input",
        t`${join(this.folder, name)} is damaged or from a newer Kanzaki, so nothing was undone. Undo again to go past it.`,
      );
    }
    return deed;
  }

  push(deed: UndoEntry): string {
    const isRevert = deed.kind !== "scar";
    const name = `${parseInt(this.names().at(-1) ?? "0") + 1}.${isRevert ? "revert" : "scar"}.json`;
    this.storeOf(name).write({ deed }, { fsync: isRevert });
    this.prune(this.names().filter((other) => isScar(other) === isScar(name)));
    return name;
  }

  remove(name: string): void {
    rmSync(join(this.folder, name), { force: true });
  }

  removeScars(isSpent: (id: string) => boolean): void {
    for (const name of this.names().filter(isScar)) {
      const deed = this.parse(name);
      if (deed?.kind === "scar" && isSpent(deed.id)) {
        this.remove(name);
      }
    }
  }

  /** Moves it below all others. */
  moveToBottom(name: string): void {
    const lowest = name.replace(/^-?\d+/, String(parseInt(this.names()[0] ?? "0") - 1));
    unlessMissing(() => renameSync(join(this.folder, name), join(this.folder, lowest)));
  }

  private storeOf(name: string) {
    return new JsonStore(join(this.folder, name), fileShape, (value) => z.encode(fileShape, value));
  }

  private parse(name: string): UndoEntry | undefined {
    const { root } = this.repository;
    const deed = this.storeOf(name).read()?.deed;
    return deed && !isOutside(pathFrom(root, join(root, deed.path))) ? deed : undefined;
  }

  /** By when they were made, which a refusal does not change. */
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
