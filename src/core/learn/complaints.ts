// The store of complaints that `learn` and `refine` share: reports, merged, counted, classed and ranked.
import { t } from "@vscode/l10n";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";
import { maskSecrets } from "../text/mask-secrets";
import { oneLine, printable } from "../text/printable";

/** Each with its weight in the ranking. */
export const CATEGORIES = { security: 4, correctness: 3, errors: 3, types: 2, design: 2, tests: 2, style: 1, other: 1 };

export type Category = keyof typeof CATEGORIES;

/** One time that something went wrong. */
export interface Report {
  id: string;
  source: "typed" | "scar" | "finding" | "dismissal" | "guide" | "static" | "logic" | "compliance";
  text: string;
  path?: string;
  quote?: string;
  /** Reports with the same topic are one complaint, and no model need say so. */
  topic?: string;
  /** The key of the guideline that it is about, when that is known. */
  about?: string;
}

export interface Complaint {
  text: string;
  category: Category;
  about?: string;
  /** It says that the guideline is at fault, and not the code. */
  tooStrict?: boolean;
  /** Its count is their number. */
  reports: Report[];
}

export type Diagnosis = "missing" | "ignored" | "noisy";

const LONGEST_TEXT = 2000;

export function typedReport(typed: string): Report {
  const text = printable(oneLine(maskSecrets(typed)));
  if (text === "" || text.length > LONGEST_TEXT) {
    throw new KanzakiError("bad-input", t`Say what went wrong, in at most ${LONGEST_TEXT} characters.`);
  }
  return { id: digest(text), source: "typed", text, topic: topicOf(text) };
}

/** The same for words that differ only in case, width, spacing or a closing mark. */
export function topicOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s|[.!。]+$/g, "");
}

/** Counts each report toward the complaint that has its topic, or opens one. */
export function withReports(complaints: Complaint[], reports: Report[]): Complaint[] {
  const all = complaints.map((complaint) => ({ ...complaint, reports: [...complaint.reports] }));
  const keyOf = ({ topic, id }: Report) => topic ?? id;
  const byTopic = new Map(all.flatMap((complaint) => complaint.reports.map((it) => [keyOf(it), complaint] as const)));
  for (const report of reports) {
    const known = byTopic.get(keyOf(report));
    const complaint = known ?? { text: report.text, category: "other", reports: [] };
    complaint.reports.push(report);
    complaint.about = report.about ?? complaint.about;
    if (!known) {
      all.push(complaint);
      byTopic.set(keyOf(report), complaint);
    }
  }
  return all;
}

export function reportsFrom(source: Report["source"], { reports }: Complaint): Report[] {
  return reports.filter((report) => report.source === source);
}

export function isTyped(complaint: Complaint): boolean {
  return reportsFrom("typed", complaint).length > 0;
}

export function diagnosisOf(complaint: Complaint): Diagnosis {
  if (complaint.about === undefined) {
    return "missing";
  }
  return complaint.tooStrict || reportsFrom("dismissal", complaint).length > 0 ? "noisy" : "ignored";
}

export function isNoisy(complaint: Complaint): boolean {
  return diagnosisOf(complaint) === "noisy";
}

export function typedWords(complaints: Complaint[]): string[] {
  return [...new Set(complaints.flatMap((complaint) => reportsFrom("typed", complaint)).map(({ text }) => text))];
}

/** What the user typed comes first. Counts are damped, so that forty small faults do not bury one security hole. */
export function ranked(complaints: Complaint[]): Complaint[] {
  const weight = ({ category, reports }: Complaint) => CATEGORIES[category] * Math.log2(1 + reports.length);
  return complaints.toSorted((a, b) => Number(isTyped(b)) - Number(isTyped(a)) || weight(b) - weight(a));
}
