// Edits one list item of a Markdown file, and leaves every other byte as it was.
import { t } from "@vscode/l10n";
import { gapFor, marginOf } from "../rules";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";
import { splitEditorLines, LineIndex } from "../text/lines";
import { oneLine } from "../text/printable";

export interface MarkdownFile {
  path: string;
  text: string;
}

/** A rule of a rules file, or an item of a guide. */
export interface ListEntry {
  kind: "rule" | "item";
  key: string;
  path: string;
  text: string;
  /** As `headingOf` would write it. */
  heading: string;
  globs: string[];
  /** Its lines as written. `start` and `end` are line indexes, and `end` is exclusive. */
  source: string;
  start: number;
  end: number;
  /** For an item: the lines under its own sentence, which a replacement keeps. */
  notes?: string[];
}

export interface ListEdit {
  lines: string[];
  /** The entry that `lines` replace. Without one, they go under `heading`. */
  inPlaceOf?: ListEntry;
  heading: string;
  removed: ListEntry[];
}

export function guidelineKey(path: string, text: string): string {
  return digest(path, text);
}

export function entryAt(path: string, lines: string[], facts: Omit<ListEntry, "key" | "path" | "source">): ListEntry {
  return {
    ...facts,
    path,
    key: guidelineKey(path, facts.text),
    source: lines.slice(facts.start, facts.end).join("\n"),
  };
}

export function headingOf(title: string, globs: string[]): string {
  return globs.length > 0 ? `${title} ${bracketOf(globs)}` : title;
}

/** Backticks stop a Markdown formatter from rewriting the stars. */
export function bracketOf(globs: string[]): string {
  return `(${globs.map((glob) => `\`${glob}\``).join(", ")})`;
}

/** A list item with paragraphs under it. */
export function itemOf(marker: string, text: string, ...paragraphs: string[][]): string[] {
  const below = paragraphs.filter((lines) => lines.length > 0).flatMap((lines) => ["", ...lines]);
  return [`${marker} ${text}`, ...below.map((line) => line && " ".repeat(marker.length + 1) + line)];
}

/** The comments in `entries` that `lines` lack. They are notes to other people, so a replacement keeps them. */
export function missingComments(entries: ListEntry[], lines: string[]): string[][] {
  const written = oneLine(lines.join("\n"));
  const comments = new Set(entries.flatMap(({ source }) => source.match(/<!--[^]*?-->/g) ?? []));
  return [...comments]
    .filter((comment) => !written.includes(oneLine(comment)))
    .map((comment) => comment.split("\n").map((line) => line.trim()));
}

export function editList(file: MarkdownFile, entriesOf: (file: MarkdownFile) => ListEntry[], edit: ListEdit): string {
  const { path } = file;
  const { inPlaceOf, heading, lines } = edit;
  const lineEnd = lineEndOf(file);
  const find = (text: string, entry: ListEntry) => findAgain(entry, entriesOf({ path, text }));

  const text = edit.removed.reduce((rest, entry) => withoutEntry({ path, text: rest }, find(rest, entry)), file.text);
  const old = splitEditorLines(text);
  const gapAt = (index: number) => (old[index]?.trim() ? [""] : []);

  if (inPlaceOf) {
    const { start, end, source } = find(text, inPlaceOf);
    const indented = lines.map((line) => line && marginOf(source) + line);
    return applySplice(text, lineEnd, { start, end, lines: [...indented, ...gapAt(end)] });
  }
  const last = entriesOf({ path, text }).findLast((entry) => entry.heading === heading);
  const end = last?.end ?? old.findLastIndex((line) => line.trim() !== "") + 1;
  const above = [...gapAt(end - 1), ...(last ? [] : [`## ${heading}`, ""])];
  return applySplice(text, lineEnd, { start: end, end, lines: [...above, ...lines, ...gapAt(end)] });
}

export function withoutEntry(file: MarkdownFile, entry: ListEntry): string {
  return applySplice(file.text, lineEndOf(file), removalOf(entry, splitEditorLines(file.text)));
}

function lineEndOf({ text }: MarkdownFile): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

/** Finds an entry in a newer version of its file. It may have moved. If it was edited, this throws. */
export function findAgain<Found extends ListEntry>({ path, source, heading }: ListEntry, entries: Found[]): Found {
  const found = entries.find((entry) => entry.source === source && entry.heading === heading);
  if (!found) {
    throw new KanzakiError("bad-input", t`The text that it replaces in ${path} was edited. Save that, and ask again.`);
  }
  return found;
}

interface Splice {
  start: number;
  end: number;
  lines: string[];
}

/** A heading that is left with nothing under it goes too. */
function removalOf({ start, end }: ListEntry, lines: string[]): Splice {
  const above = lines.slice(0, start).findLastIndex((line) => line.trim() !== "");
  const next = lines.findIndex((line, index) => index >= end && line.trim() !== "");
  const isLastUnder = lines[above]?.startsWith("## ") && /^(##? |$)/.test(lines[next] ?? "");
  const first = isLastUnder ? above : start;
  return {
    start: lines[first - 1] === "" && lines[end] === "" ? first - 1 : first,
    end,
    lines: gapFor(lines, first, end),
  };
}

function applySplice(text: string, lineEnd: string, { start, end, lines }: Splice): string {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const old = new LineIndex(text.slice(bom.length));
  const before = old.text.slice(0, old.start(start + 1));
  const ended = /[^\r\n]$/.test(before) ? before + lineEnd : before;
  return [bom, ended, ...lines.map((line) => line + lineEnd), old.text.slice(old.start(end + 1))].join("");
}
