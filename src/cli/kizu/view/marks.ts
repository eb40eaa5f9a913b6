import type { ReviewResult } from "../../../core/review/result";
import { messageOf } from "../../../core/system/error";
import { scarsIn, type Live, type Shown, type ScarMark, type ChangedFile } from "../../../core/watch";
import { placeFindings, type Placed } from "./review/place";
import { allRows, type Row } from "./rows";

/** What is drawn on top of one diff. */
export interface Marks {
  scars: ScarMark[];
  findings: Placed[];
  /** Why the scars could not be read. */
  problem?: string;
}

/** Each costs a pass over the file. */
const MOST_CARRIED = 50;
const NO_MARKS: Marks = { scars: [], findings: [] };

/** Finds the marks of the diff that is shown, one search at a time. No frame waits for it. */
export class MarkFinder {
  private found: { file: ChangedFile; result?: ReviewResult; edition?: number; marks: Marks } | undefined;
  private edition = 0;
  private isBusy = false;

  constructor(
    private readonly live: Live,
    private readonly onFound: () => void,
  ) {}

  marksOf(shown: Shown, result: ReviewResult | undefined): Marks {
    const { file } = shown.position;
    if (this.found?.file !== file) {
      const marks = this.found?.file.path === file.path ? carried(this.found.marks, this.found.file, file) : NO_MARKS;
      this.found = { file, marks };
    }
    if (!this.isBusy && (this.found.result !== result || this.found.edition !== this.edition)) {
      void this.find(shown, result);
    }
    return this.found.marks;
  }

  /** A scar that is kept beside its file changes only the records. */
  invalidate(): void {
    this.edition++;
  }

  private async find(shown: Shown, result: ReviewResult | undefined): Promise<void> {
    const { edition } = this;
    const { file } = shown.position;
    this.isBusy = true;
    // An operation is older than the review, and never had the lines that came later.
    const findings = (await placeFindings(result, file)).filter((it) => !shown.operation || (it.row && !it.edited));
    const scars = await scarsIn(this.live.watch.repository, shown).then(
      (marks) => ({ scars: marks }),
      (error: unknown) => ({ scars: [], problem: messageOf(error) }),
    );
    this.found = { file, result, edition, marks: { ...scars, findings } };
    this.isBusy = false;
    this.onFound();
  }
}

/** A guess for the first frame of a file's next version, so that its marks do not blink at every write. */
function carried({ scars, findings }: Marks, from: ChangedFile, to: ChangedFile): Marks {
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
    findings: findings.slice(0, MOST_CARRIED).flatMap((finding) => {
      const row = rowNow(finding.row);
      return row || !finding.row ? { ...finding, row } : [];
    }),
  };
}
