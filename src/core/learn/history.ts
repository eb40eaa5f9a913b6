// Collects occurrences from a repository's scars, repeated findings, dismissals and typed complaints.
import type { Repository } from "../git/repository";
import {
  dismissalsOnDisk,
  dismissibleOf,
  fingerprint,
  recallRelapses,
  type Dismissal,
  type Dismissible,
} from "../review";
import type { Finding } from "../review/result";
import type { Checklist, Rule } from "../rules";
import { listScars, readProjectRecords } from "../scars";
import { DEFAULT_TEXT } from "../scars/marker";
import { maskSecrets } from "../text/mask-secrets";
import { MAX_TEXT_LENGTH, topicOf, typedOccurrence, type Occurrence } from "./complaints";
import { guidelineKey } from "./edit-markdown";
import { readSavedComplaints } from "./saved-complaints";

/** A rule that is broken once or twice is working, and needs no change. */
const MIN_REPEATS = 3;

/** Leaves out the occurrences of proposals that were accepted or refused. */
export async function readHistory(repository: Repository, { rules }: Checklist): Promise<Occurrence[]> {
  const saved = readSavedComplaints(repository);
  const settled = new Set(saved.settled);
  const isOpen = ({ id }: Occurrence) => !settled.has(id);
  const [scars, dismissals] = await Promise.all([scarOccurrences(repository), dismissalsOnDisk(repository.root)]);

  const dismissed = new Set(dismissals.map(lineKey));
  const repeats = [...recallRelapses(repository, rules)]
    .map(([rule, findings]) =>
      findings
        .filter((finding) => !dismissed.has(lineKey(finding)))
        .map((finding) => occurrenceOf(rule, "finding", rule.text, finding))
        .filter(isOpen),
    )
    .filter((occurrences) => occurrences.length >= MIN_REPEATS);

  return [
    ...saved.typed.map(typedOccurrence),
    ...scars.filter(isOpen),
    ...repeats.flat(),
    ...dismissalOccurrences(dismissals, rules).filter(isOpen),
  ];
}

/** A finding of the bug hunt that the user wants a rule for. */
export function defectOccurrence(finding: Finding): Occurrence {
  const { id, defect, reason, path, quote } = finding;
  const text = maskSecrets([defect?.title, reason].filter(Boolean).join(": ")).slice(0, MAX_TEXT_LENGTH);
  return { id: `defect ${id}`, source: "defect", text, path, quote, finding: dismissibleOf(finding) };
}

/** The user's scars in every working tree, newest first, except questions with no text. Listing updates the records. */
async function scarOccurrences(repository: Repository): Promise<Occurrence[]> {
  await listScars(repository);
  return readProjectRecords(repository)
    .filter(({ text, author }) => text !== DEFAULT_TEXT.ask && author !== "agent")
    .reverse()
    .map(({ id, text, path, quote }) => {
      const topic = text === DEFAULT_TEXT.reject ? undefined : topicOf(maskSecrets(text));
      return { id, source: "scar", text: maskSecrets(text), path, quote, topic };
    });
}

function dismissalOccurrences(dismissals: Dismissal[], rules: Rule[]): Occurrence[] {
  const byName = new Map(rules.map((rule) => [`${rule.folder}\n${rule.text}`, rule]));
  return dismissals
    .toSorted((a, b) => a.date.localeCompare(b.date))
    .flatMap((dismissal) => {
      const rule = byName.get(`${dismissal.folder}\n${dismissal.rule}`);
      return rule ? { ...occurrenceOf(rule, "dismissal", dismissal.reason, dismissal), finding: dismissal } : [];
    });
}

function occurrenceOf(rule: Rule, source: Occurrence["source"], text: string, finding: Dismissible): Occurrence {
  const about = guidelineKey(rule.path, rule.text);
  const { path, quote } = finding;
  return { id: `${source} ${fingerprint(finding)}`, source, text, path, quote, about, topic: `${source} ${about}` };
}

function lineKey({ rule, path, quote }: Dismissible): string {
  return JSON.stringify([rule, path, quote]);
}
