import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { describeSource, locationOf } from "../../core/report/wording";
import { globsOf, matchesOf, TAGS } from "../../core/rules";
import { oneLine, printable } from "../../core/text/printable";
import type { Results } from "../results";
import { countFindings } from "../view/headline";
import { writeReach } from "./actions";
import { countMatches, describeMatches } from "./match-text";
import { lastOutcomes, type LastOutcome } from "./outcomes";
import { isOnLines } from "./range";
import type { RulesFile, RulesFiles } from "./rules-files";

const MOST_REASONS = 5;

/** At the end of a heading, how many files it takes. At the end of a rule, its last outcome. */
export function registerHints(files: RulesFiles, results: Results): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  const provider: vscode.InlayHintsProvider = {
    onDidChangeInlayHints: changes.event,
    provideInlayHints(document, range) {
      const file = files.read(document);
      const outcomes = lastOutcomes(document.uri, file, results).filter((outcome) => isOnLines(outcome, range));
      return [...headingHints(document, file, range), ...outcomes.flatMap((it) => outcomeHints(document, it))];
    },
  };
  return vscode.Disposable.from(
    changes,
    files.onDidChange(() => changes.fire()),
    results.onDidChange(() => changes.fire()),
    vscode.languages.registerInlayHintsProvider(files.selector, provider),
  );
}

function hintAfter(document: vscode.TextDocument, line: number, label: string, tooltip: vscode.InlayHint["tooltip"]) {
  // The editor's own padding is too narrow to set a hint off from prose.
  const hint = new vscode.InlayHint(document.lineAt(line - 1).range.end, ` ${label} `);
  return Object.assign(hint, { tooltip, paddingLeft: true });
}

function headingHints(document: vscode.TextDocument, { parsed, paths }: RulesFile, range: vscode.Range) {
  const broken = new Set(parsed.problems.map(({ line }) => line));
  return parsed.headings.flatMap((heading) => {
    if (!paths || heading.bracket.length === 0 || broken.has(heading.line) || !isOnLines(heading, range)) {
      return [];
    }
    const globs = globsOf(heading, "", paths);
    if (globs.length === 0) {
      const why = t`The bracket has no wildcard and names no file, so it is part of the title.`;
      return hintAfter(document, heading.line, t`Applies to every file`, why);
    }
    const matches = matchesOf(globs, "", paths);
    return hintAfter(document, heading.line, countMatches(matches), describeMatches(matches));
  });
}

function outcomeHints(document: vscode.TextDocument, last: LastOutcome): vscode.InlayHint[] {
  const { line, inferredReach } = last;
  const outcome = hintAfter(document, line, labelOf(last), explain(last));
  if (!inferredReach) {
    return [outcome];
  }
  const tag = `@${inferredReach}` as const;
  const tooltip = `${TAGS[tag].meaning()} ${t`The model chose this reach.`}`;
  const reach = hintAfter(document, line, tag, tooltip);
  return [outcome, Object.assign(reach, { textEdits: [writeReach(document, line, inferredReach)] })];
}

function labelOf({ outcome, findings }: LastOutcome): string {
  switch (outcome) {
    case "passed":
      return `✓ ${t`passed`}`;
    case "failed":
      return `✗ ${countFindings(findings.length)}`;
    case "not checked":
      return `? ${t`not checked`}`;
    case "not applicable":
      return `– ${t`not applicable`}`;
  }
}

/** A string, not Markdown: reasons are the model's text. */
function explain({ result, findings, unchecked }: LastOutcome): string {
  const reasons = [
    ...unchecked.map(({ reason }) => reason),
    ...findings.map((it) => `${locationOf(it)}: ${it.defect?.title ?? it.reason}`),
  ];
  return [
    t`Last review: ${describeSource(result.source)}`,
    ...reasons.slice(0, MOST_REASONS).map((reason) => printable(oneLine(reason))),
    ...(reasons.length > MOST_REASONS ? ["…"] : []),
  ].join("\n");
}
