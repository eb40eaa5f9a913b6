// The pull request's diff as the forge shows it: where a thread can go, and what stands around a line.
import { listChange, type Source } from "../../git/change";
import { readContents } from "../../git/content/read";
import type { Project } from "../../git/repository";
import { findPlace, maskedLines, type SelectedFile } from "../../review";
import type { ReviewResult } from "../../review/result";
import { digest } from "../../system/digest";
import { memoize } from "../../system/memoize";
import { currentLines, isChanged } from "../../text/compare-lines";
import type { NewThread } from "../clients/forge";
import type { Posted } from "./marker";

/** Every forge shows this many unchanged lines beside a change. */
const CONTEXT_LINES = 3;
/** How far a model may move a finding that is still taken for the same. */
export const NEAR = 3;

export class Diff {
  /** Stands for the new content of every changed file. */
  readonly digest: string;

  constructor(private readonly files: Map<string, SelectedFile>) {
    this.digest = digest([...files.values()].map(({ path, after }) => [path, after]));
  }

  /** Reads the lines of `paths` only. */
  static async read(project: Project, source: Source, result: ReviewResult, paths: Set<string | undefined>) {
    const { entries, side } = await listChange(project, source);
    const skips = new Map(result.files.map(({ path, skip }) => [path, skip]));
    const wanted = entries.filter(({ path, kind }) => paths.has(path) && kind === "file");
    const contents = await readContents(project, wanted, side);
    const files = entries.map((it) => ({ ...it, lines: contents.get(it)?.lines ?? [], skip: skips.get(it.path) }));
    return new Diff(new Map(files.map((file) => [file.path, file])));
  }

  has(path = ""): boolean {
    return this.files.has(path);
  }

  digestOf(path = ""): string {
    return this.files.get(path)?.after?.slice(0, 12) ?? "";
  }

  /** By the base's ignore list, which the change cannot edit. */
  maySend(path = ""): boolean {
    return this.has(path) && !this.files.get(path)?.skip;
  }

  linesOf(path = ""): string[] {
    const file = this.files.get(path);
    return file ? currentLines(file.lines).map(({ text }) => text) : [];
  }

  /** Where the line of an earlier finding is now, if it is still there. It needs no old commit, which may be gone. */
  lineOf(posted: Posted): number | undefined {
    const file = this.files.get(posted.path ?? "");
    const line = file && posted.line !== undefined ? findPlace(file, posted) : undefined;
    return file && line && Math.min(line.number, layoutOf(file).length);
  }

  /** Empty for a secret file. Elsewhere secrets are masked first, as a digest of one could be guessed back. */
  nearby(path = "", line?: number): string[] {
    const file = this.files.get(path);
    const texts = file && line !== undefined ? maskedTexts(file) : [];
    return Array.from({ length: texts.length > 0 ? 2 * NEAR + 1 : 0 }, (_, offset) =>
      digest(texts[(line ?? 0) - 1 - NEAR + offset]?.trim()).slice(0, 6),
    );
  }

  /** Whether the change has a file that has lost the quoted line. */
  hasLost({ path, quote }: { path: string; quote: string }): boolean {
    const file = this.files.get(path);
    const text = quote.replace(/^…|…$/g, "");
    return file !== undefined && !maskedTexts(file).some((line) => line.includes(text));
  }

  /** Where a thread on these lines goes. Nothing if the forge does not show them all in one hunk. */
  position(path = "", line = 0, startLine = line): Omit<NewThread, "body"> | undefined {
    const file = this.files.get(path);
    const [first, last] = [startLine, line].map((number) => file && layoutOf(file)[number - 1]);
    // A thread keeps a copy of its hunk, and mails it out. A force-push would no longer take a secret back.
    if (!file || !last?.hunk || last.hunk !== first?.hunk || last.hunk.hasSecret) {
      return undefined;
    }
    const range = startLine < line ? { startLine } : {};
    return { path, oldPath: file.oldPath ?? path, line, oldLine: last.oldLine, ...range };
  }
}

const maskedTexts = memoize((file: SelectedFile) => currentLines(maskedLines(file)).map(({ text }) => text));

/** For each line of the new side: its hunk, if it is shown, and its number on the old side, if it was kept. */
const layoutOf = memoize((file: SelectedFile) => {
  const masked = maskedLines(file);
  let hunk: { hasSecret: boolean } | undefined;
  let oldLine = 0;
  return file.lines.flatMap((line, index) => {
    const isShown = file.lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(isChanged);
    hunk = isShown && file.skip !== "binary" ? (hunk ?? { hasSecret: false }) : undefined;
    if (hunk && masked[index]?.text !== line.text) {
      hunk.hasSecret = true;
    }
    oldLine += Number(line.kind !== "added");
    return line.kind === "removed" ? [] : { hunk, oldLine: line.kind === "kept" ? oldLine : undefined };
  });
});
