// Complaints, for `learn` and `refine`. A complaint is a group of occurrences of the same mistake.
import { t } from "@vscode/l10n";
import type { Dismissible } from "../review";
import { digest } from "../system/digest";
import { KanzakiError } from "../system/error";
import { maskSecrets } from "../text/mask-secrets";
import { oneLine, printable } from "../text/printable";

/** Each with its weight in the ranking. */
export const CATEGORIES = { security: 4, correctness: 3, errors: 3, types: 2, design: 2, tests: 2, style: 1, other: 1 };

export type Category = keyof typeof CATEGORIES;

/** One time that something went wrong. */
export interface Occurrence {
  id: string;
  source: "typed" | "scar" | "finding" | "dismissal" | "defect" | "static" | "logic" | "compliance";
  text: string;
  path?: string;
  quote?: string;
  /** For a dismissal or a defect: what tells its line from others like it. */
  finding?: Dismissible;
  /** The lines of the diff that the finding was part of, once they are looked up. */
  change?: string[];
  /** Occurrences with the same topic are one complaint, without asking a model. */
  topic?: string;
  /** The key of the guideline that it is about, when that is known. */
  about?: string;
}

export interface Complaint {
  text: string;
  category: Category;
  about?: string;
  /** True if the complaint is that the guideline is wrong, and not the code. */
  tooStrict?: boolean;
  /** A rule for the same habit that the user refused before. */
  refusedRule?: string;
  occurrences: Occurrence[];
}

export type Diagnosis = "missing" | "ignored" | "noisy";

export const MAX_TEXT_LENGTH = 2000;

export function typedOccurrence(typed: string): Occurrence {
  const text = printable(oneLine(maskSecrets(typed)));
  if (text === "" || text.length > MAX_TEXT_LENGTH) {
    throw new KanzakiError("bad-input", t`Say what went wrong, in at most ${MAX_TEXT_LENGTH} characters.`);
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

/** Adds each occurrence to the complaint with its topic, or to a new one. */
export function withOccurrences(complaints: Complaint[], occurrences: Occurrence[]): Complaint[] {
  const all = complaints.map((complaint) => ({ ...complaint, occurrences: [...complaint.occurrences] }));
  const keyOf = ({ topic, id }: Occurrence) => topic ?? id;
  const byTopic = new Map(
    all.flatMap((complaint) => complaint.occurrences.map((it) => [keyOf(it), complaint] as const)),
  );
  for (const occurrence of occurrences) {
    const known = byTopic.get(keyOf(occurrence));
    const complaint = known ?? { text: occurrence.text, category: "other", occurrences: [] };
    complaint.occurrences.push(occurrence);
    complaint.about = occurrence.about ?? complaint.about;
    if (!known) {
      all.push(complaint);
      byTopic.set(keyOf(occurrence), complaint);
    }
  }
  return all;
}

export function occurrencesFrom(source: Occurrence["source"], { occurrences }: Complaint): Occurrence[] {
  return occurrences.filter((occurrence) => occurrence.source === source);
}

export function isTyped(complaint: Complaint): boolean {
  return occurrencesFrom("typed", complaint).length > 0;
}

/** Whether the user asked for a rule, by typing or by choosing a defect. Once is then enough. */
export function isAskedFor(complaint: Complaint): boolean {
  return isTyped(complaint) || occurrencesFrom("defect", complaint).length > 0;
}

export function diagnosisOf(complaint: Complaint): Diagnosis {
  if (complaint.about === undefined) {
    return "missing";
  }
  return complaint.tooStrict || occurrencesFrom("dismissal", complaint).length > 0 ? "noisy" : "ignored";
}

export function isNoisy(complaint: Complaint): boolean {
  return diagnosisOf(complaint) === "noisy";
}

export function typedWords(complaints: Complaint[]): string[] {
  return [...new Set(complaints.flatMap((complaint) => occurrencesFrom("typed", complaint)).map(({ text }) => text))];
}

/** Typed complaints come first. Counts are logarithmic, so that many small mistakes do not outrank a security hole. */
export function ranked(complaints: Complaint[]): Complaint[] {
  const weight = ({ category, occurrences }: Complaint) => CATEGORIES[category] * Math.log2(1 + occurrences.length);
  return complaints.toSorted((a, b) => Number(isTyped(b)) - Number(isTyped(a)) || weight(b) - weight(a));
}
