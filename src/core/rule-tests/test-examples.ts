// Tests rules on their own examples, through the same steps as any review.
import { t } from "@vscode/l10n";
import { listSide } from "../git/list";
import { readReferences, reviewSelection, type SelectedFile, type ReviewOptions } from "../review";
import type { Finding, ReviewResult, RuleOutcome } from "../review/result";
import { examplesIn, covers, type Checklist, type Example, type Rule } from "../rules";
import { digest } from "../system/digest";
import { groupBy } from "../system/group-by";
import type { DiffLine } from "../text/compare-lines";

export interface ExampleResult {
  rule: Rule;
  example: Example;
  /** Counted from 1, among the rule's examples of its kind. */
  number: number;
  outcome: "right" | "misjudged" | "not checked";
  /** What went wrong. */
  reason?: string;
}

export type ExampleOptions = Omit<ReviewOptions, "source">;

const EXTENSIONS: Record<string, string> = {
  javascript: "js",
  typescript: "ts",
  python: "py",
  ruby: "rb",
  rust: "rs",
  kotlin: "kt",
  csharp: "cs",
  markdown: "md",
  bash: "sh",
  shell: "sh",
  text: "txt",
  diff: "txt",
  "": "txt",
};

/** What git prints around the lines of a change. */
const DIFF_HEADER = /^(diff --git |index \w+\.\.|(---|\+\+\+) ([ab]\/|\/dev\/null)|@@ .*@@|\\ No newline)/;

/** Judges all examples in one review. The model is not told which are good or bad. */
export async function testExamples(
  written: Checklist,
  options: ExampleOptions,
): Promise<{ results: ExampleResult[]; result: ReviewResult }> {
  const { project } = options;
  const cases = written.rules.flatMap(casesOf);
  const checklist = { ...written, rules: cases.map(({ isolated }) => isolated) };
  const files = cases.flatMap(({ samples }) => samples.map(({ file }) => file));
  files.sort((a, b) => a.path.localeCompare(b.path));

  const named = await readReferences(project, "disk", checklist, files, () => listSide(project, "disk"));
  const selection = { files, checklist, dismissals: [], ...named };
  const result = await reviewSelection(selection, { ...options, source: { kind: "files", paths: [] } });

  const findings = groupBy(result.findings, (finding) => finding.rule);
  const minorPaths = new Set(result.minor.map(({ path }) => path));
  const outcomes = new Map(result.rules.map((outcome) => [outcome.rule, outcome]));
  const results = cases.flatMap(({ rule, isolated, samples }) =>
    samples.map(({ example, number, file: { path } }): ExampleResult => {
      const gaps = outcomes.get(isolated)?.unchecked ?? [];
      const outcome = outcomeOf(example, path, findings.get(isolated) ?? [], gaps, minorPaths.has(path));
      return { rule, example, number, ...(rule.readsIntent ? withoutIntent() : outcome) };
    }),
  );
  return { results, result };
}

export function describeExampleResult({ example, number, reason = "" }: ExampleResult): string {
  return example.kind === "bad" ? t`Bad example ${number}: ${reason}` : t`Good example ${number}: ${reason}`;
}

/** Makes a file of each example, and a copy of the rule that has no examples and covers only those files. */
function casesOf(rule: Rule) {
  const { examples, prose } = examplesIn(rule.detail);
  const samples = examples.map((example, index) => ({
    example,
    number: examples.slice(0, index + 1).filter(({ kind }) => kind === example.kind).length,
    file: fileOf(example, digest(rule.path, rule.group, rule.text, index).slice(0, 8)),
  }));
  // A hunt reads its files as one change, so it would compare the examples and merge the defects that they share.
  const groups = groupBy(samples, ({ file }) => (rule.kind === "bugs" ? file.path : ""));
  return [...groups.values()].map((group) => {
    const covered = group.filter(({ example: { path } }) => path === undefined || covers(rule, path));
    const onlyPaths = rule.readsIntent ? [] : covered.map(({ file }) => file.path);
    const isolated: Rule = { ...rule, detail: prose, reach: "file", globs: [], onlyPaths };
    return { rule, isolated, samples: group };
  });
}

function fileOf({ language, path, lines }: Example, id: string): SelectedFile {
  const isDiff = language.toLowerCase() === "diff";
  const name = path ?? `file.${EXTENSIONS[language.toLowerCase()] ?? language}`;
  let number = 1;
  return {
    path: `${id}/${name}`,
    status: isDiff ? "modified" : "added",
    kind: "file",
    lines: (isDiff ? lines.filter((text) => !DIFF_HEADER.test(text)) : lines).map((text): DiffLine => {
      const kind = !isDiff || text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "kept";
      return { kind, number: kind === "removed" ? number : number++, text: isDiff ? text.replace(/^[-+ ]/, "") : text };
    }),
  };
}

function withoutIntent(): Pick<ExampleResult, "outcome" | "reason"> {
  return { outcome: "not checked", reason: t`An example has no intent, so an @intent rule cannot be tested on it.` };
}

function outcomeOf(
  { kind }: Example,
  path: string,
  findings: Finding[],
  gaps: RuleOutcome["unchecked"],
  hasMinorDefect: boolean,
): Pick<ExampleResult, "outcome" | "reason"> {
  const finding = findings.find((it) => it.path === path);
  const gap = gaps.find(({ paths }) => paths.includes(path))?.reason;
  if (finding) {
    return kind === "bad" ? { outcome: "right" } : { outcome: "misjudged", reason: t`flagged. ${finding.reason}` };
  }
  if (gap !== undefined || findings.some((it) => it.path === undefined)) {
    return { outcome: "not checked", reason: gap ?? t`The model found a fault, and did not say in which example.` };
  }
  const reason = hasMinorDefect ? t`its defect was judged minor, and does not count.` : t`nothing was flagged.`;
  return kind === "good" ? { outcome: "right" } : { outcome: "misjudged", reason };
}
