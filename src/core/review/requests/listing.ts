import { estimateTokens } from "../../models/task";
import type { Rule, Reach } from "../../rules";
import { digest } from "../../system/digest";
import { memoize, memoizeBy } from "../../system/memoize";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import { asOneRow, numbersFrom, type Excerpt } from "../context/excerpt";
import type { FileContext } from "../context/supply";
import { shareableLines, type SelectedFile } from "../select/selected-file";

/** A file as the model reads it. */
export interface Listing {
  file: SelectedFile;
  /** Listings that share this hold one another, so a request shows only the widest. Each part has its own. */
  family: string;
  /** Orders the listings of a family: each holds those of less width. */
  width: number;
  heading: string;
  rows: string[];
  /** Whether no line of the file is left out. */
  complete: boolean;
  /** The numbers of the lines that it shows, as the file now stands. */
  shown: Set<number>;
  /** Set when it shows chosen lines, and so not every change. Such listings of a file are joined in a request. */
  chosen?: Set<number>;
  digest: string;
  tokens: number;
  /** What is shown with it. Neither the digest nor the tokens count these. */
  excerpts: Excerpt[];
}

const GAP = "…";
const HAS_WORD = /[\w\u0080-\uffff]/;
const OVERLAP_ROWS = 20;
const OVERLAP_CHARACTERS = 100;

/** The lines on each side of a change, where there is no room or no need for its whole function. */
const WIDTHS = { file: 10, change: 2 };

export function widthFor({ scope }: Rule, reach: Reach): number {
  return scope === "state" ? Infinity : WIDTHS[reach];
}

export const listingFor = memoizeBy((file: SelectedFile, width: number) => listingOf(file, width));
export const wholeListing = (file: SelectedFile) => listingFor(file, Infinity);

/** With the code around its changes, and its excerpts. A rule about a file as it stands reads all of the file. */
export function listingInContext(file: SelectedFile, rule: Rule, context: FileContext | undefined): Listing {
  const width = widthFor(rule, "file");
  return context ? inContext(context)(file, width) : listingFor(file, width);
}

const inContext = memoize(({ surroundings, excerpts }: FileContext) =>
  memoizeBy((file: SelectedFile, width: number): Listing => {
    const numbers = new Set(surroundings.flatMap(({ start, end }) => numbersFrom(start, end)));
    const listing = width === Infinity ? wholeListing(file) : { ...listingOf(file, width, numbers), width: width + 1 };
    return { ...listing, excerpts };
  }),
);

export function listingOfLines(file: SelectedFile, chosen: Set<number>): Listing {
  return { ...listingOf(file, -1, chosen), chosen };
}

/** The one listing that shows all that these of one family do. */
export function joined(listings: Listing[]): Listing {
  const widest = listings.reduce((a, b) => (b.width > a.width ? b : a));
  const chosen = new Set([...new Set(listings)].flatMap((it) => [...(it.chosen ?? [])]));
  return chosen.size > 0 ? listingOf(widest.file, widest.width, chosen) : widest;
}

/** The size of the lines that a listing would hold, without the cost of making it. */
export const listedBytes = memoizeBy((file: SelectedFile, width: number) => {
  const lines = shareableLines(file);
  const isShown = nearChanges(lines, width);
  return lines.reduce((sum, { text }, index) => sum + (isShown[index] ? Buffer.byteLength(text) + 1 : 0), 0);
});

function listingOf(file: SelectedFile, width: number, surroundings = new Set<number>()): Listing {
  const lines = shareableLines(file);
  const isNear = nearChanges(lines, width);
  const rows: string[] = [];
  const shown = new Set<number>();
  lines.forEach((line, index) => {
    if (isNear[index] || surroundings.has(line.number)) {
      const opensRun = rows.at(-1) === GAP || lines[index - 1]?.kind !== line.kind;
      // A number costs two tokens. An excerpt's unchanged lines cannot be blamed, and a line with no word seldom is.
      rows.push(rowOf(line, line.kind === "kept" && width === Infinity ? HAS_WORD.test(line.text) : opensRun));
      shown.add(line.kind === "removed" ? 0 : line.number);
    } else if (rows.at(-1) !== GAP) {
      rows.push(GAP);
    }
  });

  const complete = !rows.includes(GAP);
  const heading = `${describeFile(file)}${describeMoves(file.path, lines)}${complete ? "" : ", excerpt"}`;
  const family = file.isShownAsNew ? `${file.path}\0new` : file.path;
  return sealed({ file, family, width, heading, rows, complete, shown, excerpts: [] });
}

/** For each line, whether it is within `width` lines of a change. */
function nearChanges(lines: DiffLine[], width: number): boolean[] {
  const isNear = Array<boolean>(lines.length).fill(width === Infinity);
  let filled = 0;
  lines.forEach((line, index) => {
    if (width >= 0 && width !== Infinity && isChanged(line)) {
      isNear.fill(true, Math.max(filled, index - width), index + width + 1);
      filled = index + width + 1;
    }
  });
  return isNear;
}

/** Every row starts with a number, a space, "-" or "<", so no content can pass for a heading of the prompt. */
function rowOf({ kind, number, text, moved }: DiffLine, isNumbered: boolean): string {
  const mark = { added: moved ? ">" : "+", kept: " ", removed: moved ? "<" : "-" }[kind];
  return `${isNumbered || kind === "added" ? number : ""}${mark}${asOneRow(text)}`;
}

function describeMoves(path: string, lines: DiffLine[]): string {
  const others = new Set(
    lines.flatMap(({ moved }) => (moved === undefined || moved === path ? [] : JSON.stringify(moved))),
  );
  return others.size > 0 ? `, with code moved from or to ${[...others].join(", ")}` : "";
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
      shown: new Set(),
      chosen: undefined,
      excerpts: listing.excerpts.filter(({ subject }) => part.some((row) => row.includes(subject))),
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
