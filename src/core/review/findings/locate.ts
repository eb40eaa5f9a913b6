import { oneLine } from "../../text/printable";
import { contextLinesFor, listingFor } from "../requests/listing";
import { matchPath } from "../requests/prompt";
import type { Question } from "../requests/question";
import type { Session } from "../requests/session";
import type { SelectedFile } from "../select/selected-file";
import type { Claim } from "./claim";
import { findQuote } from "./find-quote";
import { findingOnFile, findingOnLine, findingOnRule, type Finding } from "./finding";
import { secondLook } from "./second-look";

export interface Overturned {
  finding: Finding;
  reason: string;
}

export interface Located {
  findings: Finding[];
  overturned: Overturned[];
}

/** Told to the model that takes the second look. */
const DOUBTS = {
  path: "its path is not one of the files under review",
  quote: "its quote is not in the file",
  untouched: "this change did not touch that line",
  removed: "that line is no longer in the file",
};

/** Checks each claim against the file. Doubtful ones get a second look, and with `verify` all of them do. */
export async function locateClaims(
  answers: { question: Question; claims: Claim[] }[],
  files: SelectedFile[],
  session: Session,
  verify = false,
): Promise<Located> {
  const placed = answers.flatMap(({ question, claims }) =>
    claims.map((claim) => ({ question, claim, ...place(claim, question, files) })),
  );
  const rulings = await secondLook(
    placed
      .filter(({ doubt }) => verify || doubt)
      .map(({ finding, question, claim, doubt }) => ({ ...showing(finding, question, files), claim, doubt })),
    session,
  );

  const located: Located = { findings: [], overturned: [] };
  for (const { question, claim, finding, doubt } of placed) {
    const ruling = rulings.get(claim);
    if (ruling && !ruling.stands) {
      located.overturned.push({ finding, reason: oneLine(ruling.reason) });
    } else {
      const corrected = doubt && ruling ? place({ ...ruling, reason: claim.reason }, question, files) : undefined;
      located.findings.push(corrected?.finding.line !== undefined ? corrected.finding : finding);
    }
  }
  return located;
}

/** The question with the blamed file in view, since nothing can be overturned unseen. */
function showing({ path }: Finding, question: Question, changed: SelectedFile[]): Question {
  const shown = [...question.listings, ...question.references].map((listing) => listing.file.path);
  const file = changed.find((it) => it.path === path && !it.skip && !shown.includes(path));
  const listingOf = (file: SelectedFile) => listingFor(file, contextLinesFor(question.rule, "file"));
  return file ? { ...question, listings: [...question.listings, listingOf(file)] } : question;
}

function place(claim: Claim, question: Question, changed: SelectedFile[]): { finding: Finding; doubt?: string } {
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
  const isUntouched = rule.scope === "diff" && line.kind === "kept";
  const isGone = rule.scope === "state" && line.kind === "removed";
  return {
    finding: findingOnLine(rule, reason, file, location.index, span),
    doubt: pathDoubt ?? (isUntouched ? DOUBTS.untouched : isGone ? DOUBTS.removed : undefined),
  };
}
