import { followFindings, type Finding, type ReviewResult } from "../../../../core/review/result";
import { splitLines } from "../../../../core/text/lines";
import type { ChangedFile } from "../../../../core/watch";
import { allRows, type Row } from "../rows";

export interface PlacedFinding extends Finding {
  /** Absent when it has no line, or the diff shows none. */
  row?: Row;
  /** Its line was changed after the review. */
  edited: boolean;
}

/** The findings on a file, in a version of it that may be older or newer than the one that was reviewed. */
export async function placeFindings(result: ReviewResult | undefined, file: ChangedFile): Promise<PlacedFinding[]> {
  const findings = result?.findings.filter(({ path }) => path === file.path) ?? [];
  if (findings.length === 0) {
    return [];
  }
  const positions = await followFindings(findings, result?.reviewedLines.get(file.path), splitLines(file.after));
  const rows = allRows(file);
  const byLine = new Map(rows.flatMap((row) => (row.kind === "removed" ? [] : [[row.line, row]])));

  return findings.map((finding, index) => {
    const { line = 1, edited = false } = positions[index] ?? {};
    const quoted = finding.removed
      ? rows.filter((it) => it.kind === "removed" && it.text.trim() === finding.quote)
      : [];
    const [nearest] = quoted.sort((a, b) => Math.abs(a.line - line) - Math.abs(b.line - line));
    return { ...finding, edited: edited && !nearest, row: nearest ?? (finding.line ? byLine.get(line) : undefined) };
  });
}
