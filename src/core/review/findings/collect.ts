import type { Reach, Rule } from "../../rules";
import { groupBy } from "../../system/group-by";
import { currentLines } from "../../text/compare-lines";
import { listExcerpts, type Excerpt } from "../context/excerpt";
import { dismissalTest, splitDismissed } from "../dismissals/dismissals";
import type { ReviewOptions } from "../options";
import type { Unchecked } from "../requests/question";
import type { FileOutcome, ReviewResult, RuleOutcome } from "../result";
import type { Selection } from "../select/select";
import type { SelectedFile } from "../select/selected-file";
import type { Finding, Overturned } from "./finding";
import { isRestatement } from "./restatement";
import { uncheckedForUnreadText } from "./unread-text";

/** What a check has learnt since its last report. */
export interface Progress {
  /** What each rule is judged on. A rule with no files here cannot pass. */
  judged?: { rule: Rule; files: SelectedFile[]; reach?: Reach; consulted?: SelectedFile[] }[];
  /** What went to the model, and so was not in the cache. */
  sent?: { rule: Rule; paths: string[] }[];
  /** What the model is shown beside the change, or was shown for a cached verdict. */
  excerpts?: Excerpt[];
  findings?: Finding[];
  /** Defects that are true but too small to count. */
  minor?: Finding[];
  overturned?: Overturned[];
  unchecked?: Unchecked[];
  notices?: string[];
  costShares?: { rule: Rule; share: number }[];
}

/** Gathers what the checks report, drops duplicates, applies dismissals and makes the result. */
export class Collector {
  private readonly reports: Progress[] = [];
  private readonly findings = new Map<string, Finding>();
  private readonly isDismissed: (finding: Finding) => boolean;

  constructor(
    private readonly selection: Selection,
    private readonly options: ReviewOptions,
  ) {
    this.isDismissed = dismissalTest(selection.dismissals);
    this.add({
      notices: [...selection.notices, ...(options.notices ?? [])],
      unchecked: uncheckedForUnreadText(selection),
    });
  }

  add({ findings = [], ...progress }: Progress): void {
    this.reports.push(progress);
    const fresh = findings
      .filter((finding) => !isRestatement(finding, this.selection.files))
      .filter((finding) => !this.findings.has(keyOf(finding)) && this.findings.set(keyOf(finding), finding))
      .filter((finding) => !this.isDismissed(finding));
    if (fresh.length > 0) {
      this.options.onFindings?.(fresh.sort(byPlace));
    }
  }

  result(usage: ReviewResult["usage"]): ReviewResult {
    const { project, source, model } = this.options;
    const all = [...this.findings.values()].sort(byPlace);
    const { findings, dismissed } = splitDismissed(all, this.selection.dismissals);
    const overturned = new Map(this.all("overturned").map((it) => [keyOf(it.finding), it]));
    const consulted = [...new Set(this.all("judged").flatMap((it) => it.consulted ?? []))];
    const blamed = new Set(findings.map((finding) => finding.path));
    const mentioned = new Set([...all, ...this.all("minor")].map((finding) => finding.path));
    const withFindings = [...this.selection.files, ...consulted].filter(
      ({ path, lines }) => mentioned.has(path) && lines.some((line) => line.text !== ""),
    );

    return {
      root: project.root,
      source,
      isMerge: source.kind === "staged" && (project.repository?.parents.length ?? 1) > 1,
      model: model?.name,
      rules: this.ruleOutcomes(findings),
      files: this.fileOutcomes(blamed),
      findings,
      minor: this.all("minor")
        .filter((it) => !this.isDismissed(it) && !this.findings.has(keyOf(it)))
        .sort(byPlace),
      dismissed,
      overturned: [...overturned]
        .flatMap(([key, it]) => (this.findings.has(key) ? [] : it))
        .sort((a, b) => byPlace(a.finding, b.finding)),
      notices: [...new Set(this.all("notices"))],
      consulted: consulted.map((file) => file.path),
      context: listExcerpts(this.all("excerpts")),
      reviewedLines: new Map(
        withFindings.map(({ path, lines }) => [path, currentLines(lines).map((line) => line.text)]),
      ),
      usage,
    };
  }

  private all<Key extends keyof Progress>(key: Key): NonNullable<Progress[Key]> {
    return this.reports.flatMap((report): unknown[] => report[key] ?? []) as NonNullable<Progress[Key]>;
  }

  private ruleOutcomes(findings: Finding[]): RuleOutcome[] {
    const broken = new Set(findings.map((finding) => finding.rule));
    const judgedBy = groupBy(this.all("judged"), (it) => it.rule);
    const sentFor = groupBy(this.all("sent"), (it) => it.rule);
    const gapsOf = groupBy(this.all("unchecked"), (gap) => gap.rule);
    const shares = new Map(this.all("costShares").map(({ rule, share }) => [rule, share]));

    // A built-in rule is listed only when it is broken.
    return [...new Set([...this.selection.checklist.rules, ...broken])].map((rule) => {
      const judged = judgedBy.get(rule) ?? [];
      const unchecked = [...groupBy(gapsOf.get(rule) ?? [], (gap) => gap.reason)].map(([reason, gaps]) => ({
        reason,
        paths: [...new Set(gaps.flatMap((gap) => gap.files).map((file) => file.path))].sort(),
      }));
      const ifUnbroken = judged.some(({ files }) => files.length > 0) ? "passed" : "not applicable";
      const outcome = broken.has(rule) ? "failed" : unchecked.length > 0 ? "not checked" : ifUnbroken;
      const sent = sentFor.get(rule)?.flatMap(({ paths }) => paths);
      return {
        rule,
        outcome,
        reach: judged[0]?.reach,
        sent: sent && [...new Set(sent)].sort(),
        costShare: shares.get(rule),
        unchecked,
      };
    });
  }

  private fileOutcomes(blamed: Set<string | undefined>): FileOutcome[] {
    const pathsIn = (items: { files: SelectedFile[] }[]) =>
      new Set(items.flatMap(({ files }) => files).map((file) => file.path));
    const [judged, incomplete] = [pathsIn(this.all("judged")), pathsIn(this.all("unchecked"))];
    return this.selection.files.map(({ path, status, skip }) => ({
      path,
      status,
      skip: skip ?? (judged.has(path) || blamed.has(path) ? undefined : "no-rule"),
      incomplete: incomplete.has(path),
    }));
  }
}

/** Two files can share a short id by chance. Findings with no line have only their reasons to tell them apart. */
function keyOf({ rule, id, path, line, quote, reason }: Finding): string {
  return JSON.stringify([rule.path, rule.line, id, path, line ?? quote ?? reason]);
}

function byPlace(a: Finding, b: Finding): number {
  const compare = (one = "", other = "") => Number(one > other) - Number(one < other);
  return (
    compare(a.path, b.path) || (a.line ?? 0) - (b.line ?? 0) || a.rule.line - b.rule.line || compare(keyOf(a), keyOf(b))
  );
}
