// The step of an in-place edit that is under way. A stored format: docs/formats.md describes it.
import { basename, join, relative, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { removeIfPresent } from "../system/files";
import { JsonStore } from "./json-store";
import { writeAtomically } from "./write";

/** A file's bytes as they were read, and as they are to be. */
export interface Replacement {
  path: string;
  before: Buffer;
  after: Buffer;
}

export function journalPath(gitDir: string): string {
  return join(gitDir, "kanzaki", "journal.json");
}

function storeOf(gitDir: string) {
  const parse = (data: unknown): Replacement => {
    const { path, before, after } = data as Record<keyof Replacement, string>;
    return { path: resolve(gitDir, path), before: Buffer.from(before, "base64"), after: Buffer.from(after, "base64") };
  };
  // The path is relative, so that a copy of the repository mends its own file.
  return new JsonStore(journalPath(gitDir), { parse }, ({ path, before, after }) => ({
    path: relative(gitDir, path),
    before: before.toString("base64"),
    after: after.toString("base64"),
  }));
}

export function writeJournal(gitDir: string, step: Replacement): void {
  storeOf(gitDir).write(step);
}

export function readJournal(gitDir: string): Replacement | undefined {
  return storeOf(gitDir).read();
}

export function clearJournal(gitDir: string): void {
  removeIfPresent(journalPath(gitDir));
}

/** For a file that has changed too much to be mended. Returns what to tell the user. */
export function setJournalAside(gitDir: string, { path, before }: Replacement): KanzakiError {
  const copy = join(gitDir, "kanzaki", "interrupted", `${Date.now()}-${basename(path)}`);
  writeAtomically(copy, before, { private: true });
  clearJournal(gitDir);
  return new KanzakiError(
    "busy",
    t`An edit of ${path} was interrupted, and the file has changed since. Compare it with its earlier content in ${copy}, and try again.`,
  );
}
