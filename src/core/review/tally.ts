import { currentLines } from "../git/lines";
import type { Rule } from "../rules/rule";
import type { Reach } from "../rules/tags";
import { groupBy } from "../system/group-by";
import { memoize } from "../system/memoize";
import type { Overturned } from "./anchor";
import { dismissalTest } from "./dismissals";
import { isSubject, triggers, type SelectedFile } from "./file";
import type { Finding } from "./finding";
import { pathsOf, type Question, type Unchecked } from "./question";
import { isRestatement } from "./restatement";
import type { FileOutcome, ReviewResult, RuleOutcome } from "./result";
import type { Selection } from "./select";
import { isSpelledOut } from "./skip";
import { uncheckedForUnreadText } from "./unread";

interface Piece {
  sent?: Question[];
  findings?: Finding[];
  overturned?: Overturned[];
  unchecked?: Unchecked[];
  notices?: string[];
}

/** Step 5. Gathers the pieces of a review as they arrive, drops duplicates and applies dismissals. */
export class Tally {
  private readonly findings = new Map<string, Finding>();
  private readonly overturned = new Map<string, Overturned>();
  private readonly notices = new Set<string>();
  private readonly sent: Question[] = [];
  private readonly isDismissed: (finding: Finding) => boolean;
  private readonly unchecked: Unchecked[];
  private readonly hasContentFor = memoize((rule: Rule) => this.selection.files.some((it) => isEnoughToPass(it, rule)));

  constructor(
    private readonly selection: Selection,
    private readonly onFindings?: (findings: Finding[]) => void,
  ) {
    this.isDismissed = dismissalTest(selection.dismissals);
    this.unchecked = uncheckedForUnreadText(selection);
    this.add({ notices: selection.notices });
  }

  add({ sent = [], findings = [], overturned = [], unchecked = [], notices = [] }: Piece): void {
    const breaches = findings.filter((finding) => !isRestatement(finding, this.selection.files));
    const fresh = breaches.filter(
      (finding) => !this.findings.has(keyOf(finding)) && this.findings.set(keyOf(finding), finding),
    );
    overturned.forEach((it) => this.overturned.set(keyOf(it.finding), it));
    unchecked.filter(({ rule }) => this.hasContentFor(rule)).forEach((it) => this.unchecked.push(it));
    sent.forEach((question) => this.sent.push(question));
    notices.forEach((notice) => this.notices.add(notice));

    const open = fresh.filter((finding) => !this.isDismissed(finding));
    if (open.length > 0) {
      this.onFindings?.(open.sort(byPlace));
    }
  }

  /** `asked` is every question that the review set out with. */
  result(asked: Question[]): Omit<ReviewResult, "root" | "source" | "isMerge" | "model" | "usage"> {
    const all = [...this.findings.values()].sort(byPlace);
    const findings = all.filter((finding) => !this.isDismissed(finding));
    const consulted = [...new Set(asked.flatMap((question) => question.references))].map(({ file }) => file);
    const blamed = new Set(findings.map((finding) => finding.path));
    const withFindings = [...this.selection.files, ...consulted].filter(
      ({ path, lines }) => blamed.has(path) && lines.some((line) => line.text !== ""),
    );

    return {
      rules: this.ruleOutcomes(asked, findings),
      files: this.fileOutcomes(asked, blamed),
      findings,
      dismissed: all.filter(this.isDismissed),
      overturned: [...this.overturned]
        .flatMap(([key, it]) => (this.findings.has(key) ? [] : it))
        .sort((a, b) => byPlace(a.finding, b.finding)),
      notices: [...this.notices],
      consulted: consulted.map((file) => file.path),
      reviewedLines: new Map(
        withFindings.map(({ path, lines }) => [path, currentLines(lines).map((line) => line.text)]),
      ),
    };
  }

  private ruleOutcomes(asked: Question[], findings: Finding[]): RuleOutcome[] {
    const reaches = new Map<Rule, Reach>(asked.map(({ rule, reach }) => [rule, reach]));
    const broken = new Set(findings.map((finding) => finding.rule));
    const sentByRule = groupBy(this.sent, (question) => question.rule);
    const gapsByRule = groupBy(this.unchecked, (gap) => gap.rule);

    // A built-in rule is listed only when it is broken.
    return [...new Set([...this.selection.checklist.rules, ...broken])].map((rule) => {
      const unchecked = [...groupBy(gapsByRule.get(rule) ?? [], (gap) => gap.reason)].map(([reason, gaps]) => ({
        reason,
        paths: [...new Set(gaps.flatMap((gap) => gap.files).map((file) => file.path))].sort(),
      }));
      const ran = (rule.forbid ?? reaches.has(rule)) && this.hasContentFor(rule);
      const outcome = broken.has(rule)
        ? "failed"
        : unchecked.length > 0
          ? "not checked"
          : ran
            ? "passed"
            : "not applicable";
      const sent = sentByRule.get(rule)?.flatMap(pathsOf);
      return { rule, outcome, reach: reaches.get(rule), sent: sent && [...new Set(sent)], unchecked };
    });
  }

  private fileOutcomes(asked: Question[], blamed: Set<string | undefined>): FileOutcome[] {
    const listed = new Set(asked.flatMap((question) => question.listings).map(({ file }) => file.path));
    const incomplete = new Set(this.unchecked.flatMap((gap) => gap.files).map((file) => file.path));
    const patternRules = this.selection.checklist.rules.filter((rule) => rule.forbid);
    const wasRead = (file: SelectedFile) =>
      listed.has(file.path) || blamed.has(file.path) || patternRules.some((rule) => isSubject(file, rule));

    return this.selection.files.map((file) => ({
      path: file.path,
      status: file.status,
      skip: file.skip ?? (wasRead(file) ? undefined : "no-rule"),
      incomplete: incomplete.has(file.path),
    }));
  }
}

/** Findings with no line have only their reasons to tell them apart. */
function keyOf({ rule, id, line, quote, reason }: Finding): string {
  return JSON.stringify([rule.path, rule.line, id, line ?? quote ?? reason]);
}

function byPlace(a: Finding, b: Finding): number {
  const compare = (one = "", other = "") => Number(one > other) - Number(one < other);
  return (
    compare(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0) || a.rule.line - b.rule.line || compare(keyOf(a), keyOf(b))
  );
}

/** The name of a skipped file can break a rule. It is too little to pass one or to wait for, unless the rule is about that name. */
function isEnoughToPass(file: SelectedFile, rule: Rule): boolean {
  return rule.forbid ? isSubject(file, rule) : triggers(file, rule) && (!file.skip || isSpelledOut(file.path, [rule]));
}
