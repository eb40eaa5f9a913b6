import type { ReviewResult } from "../../../core/review/result";
import { messageOf } from "../../../core/system/error";
import { scarsIn, type Live, type Shown, type ScarMark, type ChangedFile } from "../../../core/watch";
import { placeFindings, type PlacedFinding } from "./review/place";
import { allRows, type Row } from "./rows";

/** What is drawn on top of one diff. */
export interface Marks {
  scars: ScarMark[];
  findings: PlacedFinding[];
  /** Why the scars could not be read. */
  problem?: string;
}

/** Each guess scans the whole file. */
const MOST_GUESSED_FINDINGS = 50;
const NO_MARKS: Marks = { scars: [], findings: [] };

/** Finds the marks of the diff that is shown, one search at a time. No frame waits for it. */
export class MarkFinder {
  private found: { file: ChangedFile; result?: ReviewResult; version?: number; marks: Marks } | undefined;
  private version = 0;
  private isBusy = false;

  constructor(
    private readonly live: Live,
    private readonly onFound: () => void,
  ) {}

  marksOf(shown: Shown, result: ReviewResult | undefined): Marks {
    const { file } = shown.position;
    if (this.found?.file !== file) {
      const marks =
        this.found?.file.path === file.path ? guessMarks(this.found.marks, this.found.file, file) : NO_MARKS;
      this.found = { file, marks };
    }
    if (!this.isBusy && (this.found.result !== result || this.found.version !== this.version)) {
      void this.find(shown, result);
    }
    return this.found.marks;
  }

  /**
   * Makes the next frame search again. Needed for a scar that is stored outside its file, which leaves
   * the diff as it is.
   */
  invalidate(): void {
    this.version++;
  }

  private async find(shown: Shown, result: ReviewResult | undefined): Promise<void> {
    const { version } = this;
    const { file } = shown.position;
    this.isBusy = true;
    // An agent's operation is older than the review, so show only the findings on lines that it has.
    const findings = (await placeFindings(result, file)).filter((it) => !shown.operation || (it.row && !it.edited));
    const scars = await scarsIn(this.live.watch.repository, shown).then(
      (marks) => ({ scars: marks }),
      (error: unknown) => ({ scars: [], problem: messageOf(error) }),
    );
    this.found = { file, result, version, marks: { ...scars, findings } };
    this.isBusy = false;
    this.onFound();
  }
}

/**
 * Moves marks to the nearest row with the same text until the search finishes, so that they do not
 * blink at each write.
 */
function guessMarks({ scars, findings }: Marks, from: ChangedFile, to: ChangedFile): Marks {
  const rowNow = (then: Row | undefined) =>
    then &&
    allRows(to)
      .filter(({ kind, text }) => kind === then.kind && text === then.text)
      .sort((a, b) => Math.abs(a.line - then.line) - Math.abs(b.line - then.line))[0];
  return {
    scars: scars.flatMap((scar) => {
      const row = rowNow(allRows(from).find(({ kind, line }) => kind !== "removed" && line === scar.line));
      return row ? { ...scar, line: row.line } : [];
    }),
    findings: findings.slice(0, MOST_GUESSED_FINDINGS).flatMap((finding) => {
      const row = rowNow(finding.row);
      return row || !finding.row ? { ...finding, row } : [];
    }),
  };
}
