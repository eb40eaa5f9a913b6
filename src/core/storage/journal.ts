// The step of an in-place edit that is under way. A stored format: docs/scars.md describes it.
import { rmSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { KanzakiError } from "../system/error";
import { readIfPresent } from "../system/files";
import { writeAtomically } from "../system/write";

/** A file's bytes as they were read, and as they are to be. */
export interface Replacement {
  path: string;
  before: Buffer;
  after: Buffer;
}

export function journalPath(gitDir: string): string {
  return join(gitDir, "kanzaki", "journal.json");
}

/** The path is relative, so that a copy of the repository mends its own file. */
export function writeJournal(gitDir: string, { path, before, after }: Replacement): void {
  const step = { path: relative(gitDir, path), before: before.toString("base64"), after: after.toString("base64") };
  writeAtomically(journalPath(gitDir), JSON.stringify({ version: 1, ...step }), { private: true });
}

export function readJournal(gitDir: string): Replacement | undefined {
  const text = readIfPresent(journalPath(gitDir))?.toString();
  const step = text === undefined ? undefined : (JSON.parse(text) as Record<keyof Replacement, string>);
  return (
    step && {
      path: resolve(gitDir, step.path),
      before: Buffer.from(step.before, "base64"),
      after: Buffer.from(step.after, "base64"),
    }
  );
}

export function clearJournal(gitDir: string): void {
  rmSync(journalPath(gitDir), { force: true });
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
