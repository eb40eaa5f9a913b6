import { appendFileSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { messageOf, withErrorPath } from "../system/error";
import { listIfPresent, readIfPresent } from "../system/files";
import { writeAtomically } from "./write";
import { parseJson } from "../system/json";
import { removeTree } from "../system/remove-tree";

/** Entries about the same content share a page, so a review opens about one file for each file that changed. */
export interface CacheKey {
  page: string;
  entry: string;
}

type Line = Record<string, unknown>;

interface Page {
  /** The latest last. */
  entries: Map<string, unknown>;
  /** How many its file holds, replaced ones included. */
  written: number;
}

const lineShape = z.record(z.string(), z.unknown());
const LIMITS = { pages: 10_000, bytes: 50_000_000, entriesInPage: 2000 };
/** A page grows this far past its limit before it is cut back, so that a full one is not rewritten at each save. */
const SLACK = 1.5;

function add(page: Page, entry: string, value: unknown): void {
  page.entries.delete(entry);
  page.entries.set(entry, value);
  page.written++;
}

/** The model's answers, on disk. Whatever goes wrong with it costs a request, never the review. */
export class Cache {
  /** Why something was not saved, as on a full or read-only disk. */
  saveFailure: string | undefined;
  private readonly pages = new Map<string, Page>();
  private readonly unsaved = new Map<string, Line>();
  private readonly readOnly: boolean;
  private readonly limits: typeof LIMITS;
  private hasGrown = false;

  /** With no folder, it remembers for one review. */
  constructor(
    private readonly folder: string | undefined,
    { readOnly = false, limits = LIMITS } = {},
  ) {
    this.readOnly = readOnly;
    this.limits = limits;
  }

  get<Shape extends z.ZodMiniType>({ page, entry }: CacheKey, shape: Shape): z.output<Shape> | undefined {
    const value = this.page(page).entries.get(entry);
    return value === undefined ? undefined : z.safeParse(shape, value).data;
  }

  set({ page, entry }: CacheKey, value: unknown): void {
    add(this.page(page), entry, value);
    this.unsaved.set(page, Object.assign(this.unsaved.get(page) ?? {}, { [entry]: value }));
  }

  /** Called after each reply, so that an interrupted review keeps what it paid for. */
  save(): void {
    if (this.readOnly || this.unsaved.size === 0) {
      return;
    }
    const failure = this.tryInFolder((folder) =>
      withErrorPath(folder, () => {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        this.unsaved.forEach((added, name) => this.write(join(folder, name), this.page(name), added));
        // The editor learns of another process's verdicts from this time, which adding to a page does not move.
        utimesSync(folder, new Date(), new Date());
      }),
    );
    this.saveFailure ??= failure;
    this.hasGrown = true;
    this.unsaved.clear();
  }

  /** Deletes the pages that were used longest ago, down to the limits. A review that is past them keeps its own. */
  prune(): void {
    this.tryInFolder((folder) => {
      const names = this.hasGrown ? listIfPresent(folder) : [];
      const pages = names.map((name) => ({ name, stats: statSync(join(folder, name), { throwIfNoEntry: false }) }));
      let bytes = 0;
      pages
        .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
        .filter(({ stats }, index) => (bytes += stats?.size ?? 0) > this.limits.bytes || index >= this.limits.pages)
        .filter(({ name }) => !this.pages.has(name))
        .forEach(({ name }) => removeTree(join(folder, name)));
    });
  }

  private page(name: string): Page {
    const page = this.pages.get(name) ?? this.read(name);
    this.pages.set(name, page);
    return page;
  }

  private read(name: string): Page {
    const page: Page = { entries: new Map(), written: 0 };
    this.tryInFolder((folder) => {
      const lines = readIfPresent(join(folder, name))?.toString().split("\n") ?? [];
      for (const line of lines.filter(Boolean)) {
        Object.entries(parseJson(line, lineShape) ?? {}).forEach(([entry, value]) => add(page, entry, value));
      }
      if (lines.length > 0) {
        utimesSync(join(folder, name), new Date(), new Date());
      }
    });
    return page;
  }

  /** Each save adds a line, so that reviews at the same time keep each other's answers. A torn line spoils no other. */
  private write(path: string, page: Page, added: Line): void {
    if (page.written <= this.limits.entriesInPage * SLACK) {
      appendFileSync(path, `\n${JSON.stringify(added)}`, { mode: 0o600 });
      return;
    }
    const latest = [...page.entries].slice(-this.limits.entriesInPage);
    writeAtomically(path, JSON.stringify(Object.fromEntries(latest)), { private: true, fsync: false });
    page.written = latest.length;
  }

  /** Says why it failed, if it did. */
  private tryInFolder(action: (folder: string) => void): string | undefined {
    try {
      if (this.folder !== undefined) {
        action(this.folder);
      }
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
