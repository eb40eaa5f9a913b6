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

/** Judges all examples in one review. The model is not told which are good or bad. */
export async function testExamples(
  written: Checklist,
  options: ExampleOptions,
): Promise<{ results: ExampleResult[]; result: ReviewResult }> {
  const { project } = options;
  const cases = written.rules.map(caseOf).filter(({ samples }) => samples.length > 0);
  const checklist = { ...written, rules: cases.map(({ isolated }) => isolated) };
  const files = cases.flatMap(({ samples }) => samples.map(({ file }) => file));
  files.sort((a, b) => a.path.localeCompare(b.path));

  const named = await readReferences(project, "disk", checklist, files, () => listSide(project, "disk"));
  const selection = { files, checklist, dismissals: [], ...named };
  const result = await reviewSelection(selection, { ...options, source: { kind: "files", paths: [] } });

  const findings = groupBy(result.findings, (finding) => finding.rule);
  const outcomes = new Map(result.rules.map((outcome) => [outcome.rule, outcome]));
  const results = cases.flatMap(({ rule, isolated, samples }) =>
    samples.map(({ example, number, file }) => ({
      rule,
      example,
      number,
      ...outcomeOf(example, file.path, findings.get(isolated) ?? [], outcomes.get(isolated)?.unchecked ?? []),
    })),
  );
  return { results, result };
}

export function describeExampleResult({ example, number, reason = "" }: ExampleResult): string {
  return example.kind === "bad" ? t`Bad example ${number}: ${reason}` : t`Good example ${number}: ${reason}`;
}

/** Makes a file of each example, and a copy of the rule that has no examples and covers only those files. */
function caseOf(rule: Rule) {
  const { examples, prose } = examplesIn(rule.detail);
  const samples = examples.map((example, index) => ({
    example,
    number: examples.slice(0, index + 1).filter(({ kind }) => kind === example.kind).length,
    file: fileOf(example, digest(rule.path, rule.group, rule.text, index).slice(0, 8)),
  }));
  const covered = samples.filter(({ example: { path } }) => path === undefined || covers(rule, path));
  const onlyPaths = covered.map(({ file }) => file.path);
  const isolated: Rule = { ...rule, detail: prose, reach: "file", globs: [], onlyPaths };
  return { rule, isolated, samples };
}

function fileOf({ language, path, lines }: Example, id: string): SelectedFile {
  const isDiff = language.toLowerCase() === "diff";
  const name = path ?? `file.${EXTENSIONS[language.toLowerCase()] ?? language}`;
  let number = 1;
  return {
    path: `${id}/${name}`,
    status: isDiff ? "modified" : "added",
    kind: "file",
    lines: lines.map((text): DiffLine => {
      const kind = !isDiff || text.startsWith("+") ? "added" : text.startsWith("-") ? "removed" : "kept";
      return { kind, number: kind === "removed" ? number : number++, text: isDiff ? text.replace(/^[-+ ]/, "") : text };
    }),
  };
}

function outcomeOf(
  { kind }: Example,
  path: string,
  findings: Finding[],
  gaps: RuleOutcome["unchecked"],
): Pick<ExampleResult, "outcome" | "reason"> {
  const finding = findings.find((it) => it.path === path);
  const gap = gaps.find(({ paths }) => paths.includes(path))?.reason;
  if (finding) {
    return kind === "bad" ? { outcome: "right" } : { outcome: "misjudged", reason: t`flagged. ${finding.reason}` };
  }
  if (gap !== undefined || findings.some((it) => it.path === undefined)) {
    return { outcome: "not checked", reason: gap ?? t`The model found a fault, and did not say in which example.` };
  }
  return kind === "good" ? { outcome: "right" } : { outcome: "misjudged", reason: t`nothing was flagged.` };
}
