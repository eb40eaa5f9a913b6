// What really happened in a repository, as reports.
import type { Repository } from "../git/repository";
import { dismissalsOnDisk, fingerprint, recallRelapses, type Dismissal, type Dismissible } from "../review";
import type { Checklist, Rule } from "../rules";
import { listScars } from "../scars/list";
import { DEFAULT_TEXT } from "../scars/marker";
import { readRecords } from "../scars/records";
import { topicOf, typedReport, type Report } from "./complaints";
import { keyOf } from "./document";
import { readMemory } from "./memory";

/** Two reviews that find a rule broken are only the rule at work. */
const FEWEST_RELAPSES = 3;

/** Without what an earlier proposal has settled. */
export async function readHistory(repository: Repository, { rules }: Checklist): Promise<Report[]> {
  const memory = readMemory(repository);
  const settled = new Set(memory.settled);
  const isOpen = ({ id }: Report) => !settled.has(id);
  const [scars, dismissals] = await Promise.all([scarReports(repository), dismissalsOnDisk(repository.root)]);

  const dismissed = new Set(dismissals.map(lineOf));
  const relapses = [...recallRelapses(repository, rules)]
    .map(([rule, findings]) =>
      findings
        .filter((finding) => !dismissed.has(lineOf(finding)))
        .map((finding) => reportOn(rule, "finding", rule.text, finding))
        .filter(isOpen),
    )
    .filter((reports) => reports.length >= FEWEST_RELAPSES);

  return [
    ...memory.typed.map(typedReport),
    ...scars.filter(isOpen),
    ...relapses.flat(),
    ...dismissalReports(dismissals, rules).filter(isOpen),
  ];
}

/** The user's own, newest first. One that came with a commit has no record. A bare question is no complaint. */
async function scarReports(repository: Repository): Promise<Report[]> {
  await listScars(repository);
  return readRecords(repository.gitDir)
    .filter(({ text }) => text !== DEFAULT_TEXT.ask)
    .reverse()
    .map(({ id, text, path, quote }) => {
      const topic = text === DEFAULT_TEXT.reject ? undefined : topicOf(text);
      return { id, source: "scar", text, path, quote, topic };
    });
}

function dismissalReports(dismissals: Dismissal[], rules: Rule[]): Report[] {
  const byName = new Map(rules.map((rule) => [`${rule.folder}\n${rule.text}`, rule]));
  return dismissals
    .toSorted((a, b) => a.date.localeCompare(b.date))
    .flatMap((dismissal) => {
      const rule = byName.get(`${dismissal.folder}\n${dismissal.rule}`);
      return rule ? reportOn(rule, "dismissal", dismissal.reason, dismissal) : [];
    });
}

function reportOn(rule: Rule, source: Report["source"], text: string, finding: Dismissible): Report {
  const about = keyOf(rule.path, rule.text);
  const { path, quote } = finding;
  return { id: `${source} ${fingerprint(finding)}`, source, text, path, quote, about, topic: `${source} ${about}` };
}

function lineOf({ rule, path, quote }: Dismissible): string {
  return JSON.stringify([rule, path, quote]);
}
