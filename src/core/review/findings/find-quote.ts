import { memoize } from "../../system/memoize";
import { isChanged, type DiffLine } from "../../text/compare-lines";
import { splitLines } from "../../text/lines";
import { shareableLines, type SelectedFile } from "../select/selected-file";

export interface QuoteMatch {
  /** Into the file's lines. */
  index: number;
  /** The part of that line that was quoted. */
  fragment: string;
}

/** A quote of several lines may skip a few, such as blank or removed ones. */
const MOST_SKIPPED_LINES = 10;
const ROW_PREFIX = /^(\d+[-+ :<>]|[-+<])/;

const squeeze = (text: string) => text.normalize("NFC").replaceAll("␀", "\0").replace(/\s+/g, " ").trim();
const squeezedLines = memoize((lines: DiffLine[]) => lines.map((line) => squeeze(line.text)));

/** Finds a quote in a file, removed lines included. Of several matches, the nearest to `statedLine` wins. */
export function findQuote(file: SelectedFile, quote: string, statedLine: number): QuoteMatch | undefined {
  return findQuoteIn(shareableLines(file), quote, statedLine);
}

export function findQuoteIn(lines: DiffLine[], quote: string, statedLine: number): QuoteMatch | undefined {
  const rows = splitLines(quote).map((row) => squeeze(row).replace(/^(…|\.{3}) ?| ?(…|\.{3})$/g, ""));
  const readings = [rows, rows.map((row) => row.replace(ROW_PREFIX, "").trim())].map((it) => it.filter(Boolean));
  const remoteness = ({ index }: QuoteMatch) => {
    const line = lines[index] as DiffLine;
    return (
      Math.abs(line.number - statedLine) +
      { added: 0, kept: 0.25, removed: /^\d*-/.test(quote) ? -0.25 : 0.5 }[line.kind]
    );
  };
  return readings.flatMap((reading) => matchesOf(reading, lines)).sort((a, b) => remoteness(a) - remoteness(b))[0];
}

function matchesOf(rows: string[], lines: DiffLine[]): QuoteMatch[] {
  const texts = squeezedLines(lines);
  const [first] = rows;
  return texts.flatMap((text, start) => {
    const run = first !== undefined && text.includes(first) ? follow(rows, texts, start) : undefined;
    // In a quote of several lines, the one that changed is the one to blame.
    return run?.find(({ index }) => isChanged(lines[index] as DiffLine)) ?? run?.[0] ?? [];
  });
}

function follow(rows: string[], texts: string[], start: number): QuoteMatch[] | undefined {
  const run: QuoteMatch[] = [];
  let next = start;
  for (const fragment of rows) {
    const skipped = texts.slice(next, next + MOST_SKIPPED_LINES).findIndex((text) => text.includes(fragment));
    if (skipped < 0) {
      return undefined;
    }
    run.push({ index: next + skipped, fragment });
    next += skipped + 1;
  }
  return run;
}
