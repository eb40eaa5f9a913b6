import { join } from "node:path";
import { memoize } from "../../../../core/system/memoize";
import { splitLines } from "../../../../core/text/lines";
import { Thread } from "../../../../core/threads/thread";
import type { ChangedFile } from "../../../../core/watch";
import type { Row } from "../rows";
import type { HighlightJobs } from "./worker";

const MAX_CHARACTERS = 2_000_000;
/** A grammar's regular expressions can hang on unusual text. */
const DEADLINE_MS = 10_000;
const KEPT_TEXTS = 16;

interface Highlighted {
  path: string;
  text: string;
  masks: string[];
}

/** The masks by the text of their lines. A newer version of the file uses them until it is highlighted itself. */
const byText = memoize(({ text, masks }: Highlighted) => new Map(splitLines(text).map((it, at) => [it, masks[at]])));

/** Colours whole files, so that long comments and strings come out right, on a thread that no frame waits for. */
export class Highlighter {
  private readonly thread = new Thread<HighlightJobs>(join(__dirname, "kizu-highlight.js"));
  /** Newest first. */
  private done: Highlighted[] = [];
  private wanted: ChangedFile | undefined;
  private isBusy = false;

  constructor(private readonly onDone: () => void) {}

  /** Returns a function that gives a row's mask, or "" while it is not ready. */
  masksFor(file: ChangedFile): (row: Row) => string {
    this.wanted = file;
    void this.work();
    const [before, after] = [file.before, file.after].map((text) => this.find(file.path, text));
    const earlier = this.done.filter(({ path }) => path === file.path);
    return ({ kind, old, line, text }) =>
      (kind === "removed" ? before?.masks[old - 1] : after?.masks[line - 1]) ??
      earlier.map((it) => byText(it).get(text)).find((mask) => mask !== undefined) ??
      "";
  }

  stop(): Promise<void> {
    this.wanted = undefined;
    return this.thread.stop();
  }

  private find(path: string, text: string): Highlighted | undefined {
    return this.done.find((it) => it.path === path && it.text === text);
  }

  private async work(): Promise<void> {
    const { path = "", after = "", before = "" } = this.wanted ?? {};
    const text = [after, before].find((it) => it && it.length <= MAX_CHARACTERS && !this.find(path, it));
    if (this.isBusy || text === undefined) {
      return;
    }
    this.isBusy = true;
    const masks = (await this.highlight(path, text)).split("\n");
    const others = this.done.filter((it) => it.path !== path || it.text === before || it.text === after);
    this.done = [{ path, text, masks }, ...others].slice(0, KEPT_TEXTS);
    this.isBusy = false;
    this.onDone();
  }

  /** Text that cannot be highlighted is shown plain. */
  private async highlight(path: string, text: string): Promise<string> {
    try {
      return await this.thread.run("highlight", { path, text }, { signal: AbortSignal.timeout(DEADLINE_MS) });
    } catch {
      void this.thread.stop();
      return "";
    }
  }
}
