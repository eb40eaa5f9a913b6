import { oneLine } from "../../text/printable";
import type { CheckJob } from "../checks/check";
import { listingFor, widthFor } from "../requests/listing";
import { matchPath } from "../requests/match-path";
import type { Question } from "../requests/question";
import type { SelectedFile } from "../select/selected-file";
import type { Claim } from "./claim";
import type { Progress } from "./collect";
import { withEvidence } from "./evidence";
import { findQuote } from "./find-quote";
import { findingOnFile, findingOnLine, findingOnRule, type Finding, type Overturned } from "./finding";
import { secondLook } from "./second-look";

/** Told to the model that takes the second look. */
const DOUBTS = {
  path: "its path is not one of the files under review",
  quote: "its quote is not in the file",
  untouched: "this change did not touch that line",
  moved: "this change only moved that line",
  removed: "that line is no longer in the file",
};

/** Checks each claim against the file. Doubtful ones get a second look, and with `verify` all of them do. */
export async function locateClaims(
  answers: { question: Question; claims: Claim[] }[],
  job: CheckJob,
): Promise<Progress> {
  const { files } = job.selection;
  const placed = answers.flatMap(({ question, claims }) =>
    claims.map((claim) => ({ question, claim, ...place(claim, question, files) })),
  );
  const rulings = await secondLook(
    placed
      .filter(({ doubt }) => job.options.verify === true || doubt)
      .map(({ finding, question, claim, doubt }) => ({ ...showing(finding, question, files), claim, doubt })),
    job,
  );

  const located = { findings: [] as Finding[], overturned: [] as Overturned[] };
  for (const { question, claim, finding, doubt } of placed) {
    const ruling = rulings.get(claim);
    if (ruling && !ruling.stands) {
      located.overturned.push({ finding, reason: oneLine(ruling.reason) });
    } else {
      const corrected =
        doubt && ruling ? place({ ...claim, ...ruling, reason: claim.reason }, question, files) : undefined;
      located.findings.push(
        withEvidence(corrected?.finding.line !== undefined ? corrected.finding : finding, claim, question),
      );
    }
  }
  return located;
}

/** The question with the blamed file in view, since nothing can be overturned unseen. */
function showing({ path }: Finding, question: Question, changed: SelectedFile[]): Question {
  const shown = [...question.listings, ...question.references].map((listing) => listing.file.path);
  const file = changed.find((it) => it.path === path && !it.skip && !shown.includes(path));
  const listingOf = (file: SelectedFile) => listingFor(file, widthFor(question.rule, "file"));
  return file ? { ...question, listings: [...question.listings, listingOf(file)] } : question;
}

/** Where a claim is, and why that is doubtful, if it is. */
export function place(claim: Claim, question: Question, changed: SelectedFile[]): { finding: Finding; doubt?: string } {
  const { rule } = question;
  const reason = oneLine(claim.reason);
  const judged = question.listings.map((listing) => listing.file);
  const named = (files: SelectedFile[]) => {
    const path = matchPath(
      claim.path,
      files.map((file) => file.path),
    );
    return files.find((file) => file.path === path);
  };

  const others = [...question.references.map((listing) => listing.file), ...changed];
  const file =
    named(judged) ?? named([...new Set(others)]) ?? judged.find((it) => findQuote(it, claim.quote, claim.line));
  if (!file) {
    // A line that the change should have kept up with is evidence. The finding goes to the file that it is shown for.
    const cause = question.listings.find(({ excerpts }) =>
      excerpts.some((it) => it.path !== "" && it.path === claim.path),
    );
    if (cause) {
      return { finding: findingOnFile(rule, reason, cause.file), doubt: DOUBTS.path };
    }
    const where = claim.path === "" ? "" : `${oneLine(claim.path)}: `;
    return { finding: findingOnRule(rule, `${where}${reason}`, judged), doubt: DOUBTS.path };
  }

  // Of a skipped file the model saw only the name, so there is nothing to quote.
  const hasText = !file.skip && file.lines.length > 0;
  const pathDoubt = named(judged) || (question.reach === "change" && changed.includes(file)) ? undefined : DOUBTS.path;
  const location = findQuote(file, claim.quote, claim.line);
  const line = location && file.lines[location.index];
  if (!location || !line) {
    return { finding: findingOnFile(rule, reason, file), doubt: pathDoubt ?? (hasText ? DOUBTS.quote : undefined) };
  }

  const start = line.text.indexOf(location.fragment);
  const span = start < 0 ? undefined : { start, end: start + location.fragment.length };
  const ifDiff = line.kind === "kept" ? DOUBTS.untouched : line.moved === undefined ? undefined : DOUBTS.moved;
  const ifState = line.kind === "removed" ? DOUBTS.removed : undefined;
  return {
    finding: findingOnLine(rule, reason, file, location.index, span),
    doubt: pathDoubt ?? (rule.scope === "diff" ? ifDiff : ifState),
  };
}
