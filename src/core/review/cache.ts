import { rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { listIfPresent, readIfPresent } from "../system/files";
import { writeAtomically } from "../system/write";
import { parseJson } from "../system/json";

/** Entries about the same content share a page, so a review opens about one file for each file that changed. */
export interface CacheKey {
  page: string;
  entry: string;
}

type Page = Record<string, unknown>;

const pageShape = z.record(z.string(), z.unknown());
const LIMITS = { pages: 10_000, bytes: 50_000_000, entriesInPage: 2000 };

/** The model's answers, on disk. Whatever goes wrong with it costs a request, never the review. */
export class Cache {
  private readonly pages = new Map<string, Page>();
  private readonly unsaved = new Map<string, Page>();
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
    const value = this.page(page)[entry];
    return value === undefined ? undefined : z.safeParse(shape, value).data;
  }

  set({ page, entry }: CacheKey, value: unknown): void {
    this.page(page)[entry] = value;
    this.unsaved.set(page, Object.assign(this.unsaved.get(page) ?? {}, { [entry]: value }));
  }

  /** Called after each reply, so that an interrupted review keeps what it paid for. */
  save(): void {
    for (const [name, added] of this.readOnly ? [] : this.unsaved) {
      // Another process may have written the page since it was read.
      const entries = Object.entries({ ...this.read(name), ...added }).slice(-this.limits.entriesInPage);
      this.tryInFolder((folder) =>
        writeAtomically(join(folder, name), JSON.stringify(Object.fromEntries(entries)), {
          private: true,
          fsync: false,
        }),
      );
      this.hasGrown = true;
    }
    this.unsaved.clear();
  }

  /** Deletes the pages that were used longest ago, down to the limits. */
  prune(): void {
    this.tryInFolder((folder) => {
      const paths = this.hasGrown ? listIfPresent(folder).map((name) => join(folder, name)) : [];
      const pages = paths.map((path) => ({ path, stats: statSync(path, { throwIfNoEntry: false }) }));
      let bytes = 0;
      pages
        .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
        .filter(({ stats }, index) => (bytes += stats?.size ?? 0) > this.limits.bytes || index >= this.limits.pages)
        .forEach(({ path }) => rmSync(path, { force: true }));
    });
  }

  private page(name: string): Page {
    const page = this.pages.get(name) ?? this.read(name);
    this.pages.set(name, page);
    return page;
  }

  private read(name: string): Page {
    let page: Page | undefined;
    this.tryInFolder((folder) => {
      const bytes = readIfPresent(join(folder, name));
      if (bytes) {
        page = parseJson(bytes.toString(), pageShape);
        utimesSync(join(folder, name), new Date(), new Date());
      }
    });
    return page ?? {};
  }

  private tryInFolder(action: (folder: string) => void): void {
    try {
      if (this.folder !== undefined) {
        action(this.folder);
      }
    } catch {
      // A read-only or full disk leaves the review uncached.
    }
  }
}
