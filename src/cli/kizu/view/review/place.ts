import { followFindings } from "../../../../core/review/result";
import { splitLines } from "../../../../core/text/lines";
import type { ChangedFile } from "../../../../core/watch";
import { allRows, type Row } from "../rows";
import type { Outcome, Remark } from "./outcome";

export interface Placed extends Remark {
  /** Absent when it has no line, or the diff shows none. */
  row?: Row;
  /** Its line was changed after the review. */
  edited: boolean;
}

/** The findings on a file, in a version of it that may be older or newer than the one that was reviewed. */
export async function placeFindings(outcome: Outcome | undefined, file: ChangedFile): Promise<Placed[]> {
  const findings = outcome?.findings.filter(({ path }) => path === file.path) ?? [];
  if (findings.length === 0) {
    return [];
  }
  const positions = await followFindings(findings, outcome?.reviewedLines.get(file.path), splitLines(file.after));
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
