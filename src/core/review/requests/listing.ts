import { estimateTokens } from "../../models/task";
import type { Rule, Reach } from "../../rules";
import { digest } from "../../system/digest";
import { memoizeBy } from "../../system/memoize";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import { shareableLines, type SelectedFile } from "../select/selected-file";

/** A file as the model reads it. */
export interface Listing {
  file: SelectedFile;
  /** Listings that share this hold one another, so a request shows only the widest. Each part has its own. */
  family: string;
  /** How many lines are shown around each change. */
  context: number;
  heading: string;
  rows: string[];
  /** Whether no line of the file is left out. */
  complete: boolean;
  digest: string;
  tokens: number;
}

const GAP = "…";
const HAS_WORD = /[\w\u0080-\uffff]/;
const OVERLAP_ROWS = 20;
const OVERLAP_CHARACTERS = 100;

/** The lines around each change that a file rule reads, and that a whole-change rule does. */
const CONTEXT = { file: 10, change: 2 };

export function contextLinesFor({ scope }: Rule, reach: Reach): number {
  return scope === "state" ? Infinity : CONTEXT[reach];
}

export const listingFor = memoizeBy(listingOf);
export const wholeListing = (file: SelectedFile) => listingFor(file, Infinity);

/** The size of the lines that a listing would hold, without the cost of making it. */
export const listedBytes = memoizeBy((file: SelectedFile, context: number) => {
  const lines = shareableLines(file);
  const shown = rangesNearChanges(lines, context).flatMap((range) => lines.slice(...range));
  return shown.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 1, 0);
});

function listingOf(file: SelectedFile, context: number): Listing {
  const lines = shareableLines(file);
  const isWhole = context === Infinity;
  const rows: string[] = [];
  let next = 0;
  for (const [start, end] of rangesNearChanges(lines, context)) {
    if (start > next) {
      rows.push(GAP);
    }
    lines.slice(start, end).forEach((line, offset) => {
      // A number costs two tokens. An excerpt's unchanged lines cannot be blamed, and a line with no word seldom is.
      rows.push(rowOf(line, isWhole ? HAS_WORD.test(line.text) : offset === 0));
    });
    next = end;
  }
  if (next < lines.length) {
    rows.push(GAP);
  }

  const complete = !rows.includes(GAP);
  const heading = `${describeFile(file)}${complete ? "" : ", excerpt"}`;
  return sealed({
    file,
    family: file.isShownAsNew ? `${file.path}\0new` : file.path,
    context,
    heading,
    rows,
    complete,
  });
}

type Range = [start: number, end: number];

function rangesNearChanges(lines: DiffLine[], context: number): Range[] {
  if (context === Infinity) {
    return [[0, lines.length]];
  }
  const ranges: Range[] = [];
  lines.forEach((line, index) => {
    if (!isChanged(line)) {
      return;
    }
    const last = ranges.at(-1);
    if (last && index - context <= last[1]) {
      last[1] = index + context + 1;
    } else {
      ranges.push([Math.max(0, index - context), index + context + 1]);
    }
  });
  return ranges;
}

/** Every row starts with a number, a space or "-", so no content can pass for a heading of the prompt. */
function rowOf({ kind, number, text }: DiffLine, numberIfKept: boolean): string {
  const prefix = { added: `${number}+`, kept: numberIfKept ? `${number} ` : " ", removed: "-" }[kind];
  return prefix + text.replace(/[\r\v\f\u0085\u2028\u2029]/g, "↵").replaceAll("\0", "␀");
}

export function describeFile({ path, status, oldPath, modeChange, skip }: SelectedFile): string {
  const facts = [
    oldPath === undefined ? status : `renamed from ${JSON.stringify(oldPath)}`,
    modeChange && `mode ${modeChange}`,
    skip && `content not shown (${skip})`,
  ];
  return `${JSON.stringify(path)}: ${facts.filter(Boolean).join(", ")}`;
}

function sealed(listing: Omit<Listing, "digest" | "tokens">): Listing {
  const text = [listing.heading, ...listing.rows].join("\n");
  return { ...listing, digest: digest(text), tokens: estimateTokens(text) + 20 };
}

/** Overlapping parts of about `maxTokens` each. Every character of every row is in one of them. */
export const partsOf = memoizeBy((listing: Listing, maxTokens: number) =>
  split(listing, maxTokens - estimateTokens(listing.heading) - 40),
);

function split(listing: Listing, maxTokens: number): Listing[] {
  const rows = listing.rows.flatMap((row) => wrap(row, Math.floor(maxTokens / 2)));
  const sizes = rows.map((row) => estimateTokens(row) + 1);
  const extent = (from: number, step: 1 | -1, budget: number, most: number) => {
    let count = 0;
    while (count < most && (budget -= sizes[from + count * step] ?? Infinity) >= 0) {
      count++;
    }
    return count;
  };

  const parts: string[][] = [];
  for (let next = 0; next < rows.length;) {
    const start = next - extent(next - 1, -1, maxTokens / 4, OVERLAP_ROWS);
    next = Math.max(start + extent(start, 1, maxTokens, Infinity), next + 1);
    parts.push(rows.slice(start, next));
  }
  return parts.map((part, index) =>
    sealed({
      ...listing,
      family: `${listing.digest} ${maxTokens} ${index}`,
      heading: `${listing.heading}, part ${index + 1} of ${parts.length}`,
      rows: part,
      complete: false,
    }),
  );
}

/** A row longer than a part goes in overlapping pieces, each under the row's own number. */
function wrap(row: string, maxTokens: number): string[] {
  if (estimateTokens(row) <= maxTokens) {
    return [row];
  }
  const prefix = /^\d*./.exec(row)?.[0] ?? "";
  const characters = Array.from(row.slice(prefix.length));
  const length = Math.max(
    Math.floor((characters.length * maxTokens) / estimateTokens(row) / 1.5),
    2 * OVERLAP_CHARACTERS,
  );
  const pieces: string[] = [];
  for (let start = 0; start < characters.length; start += length - OVERLAP_CHARACTERS) {
    pieces.push(`${prefix}${characters.slice(start, start + length).join("")}`);
  }
  return pieces;
}
