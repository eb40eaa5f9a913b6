// One review as rows of the Review view.
import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { formatUsd } from "../../core/models/usage/prices";
import { describeSource, huntSummary, isBuiltIn, locationOf, titleOf } from "../../core/report/wording";
import {
  SKIP_REASONS,
  type Evidence,
  type Finding,
  type ReviewResult,
  type RuleOutcome,
} from "../../core/review/result";
import { explainsFindings } from "../../core/rules/kinds";
import { groupBy } from "../../core/system/group-by";
import { evidenceOf, kindOf, type PlacedFinding } from "../findings/placed";
import { openCopy } from "../findings/reviewed-code";
import type { EditorReview } from "../results";
import { openAt, uriOf } from "../uris";
import { headlineOf, ICONS } from "./headline";
import { group, paged, type Row } from "./tree-item";

type Places = Map<Finding, PlacedFinding | "gone">;

const OUTCOME_ORDER: RuleOutcome["outcome"][] = ["failed", "not checked", "passed", "not applicable"];
/** A rule with more findings starts closed, so that the other rules stay in sight. */
const MOST_OPEN_FINDINGS = 20;

export function rowsOf(state: EditorReview, places: Places): [headline: Row, ...rest: Row[]] {
  const { source, result } = state;
  const { status, title, detail, steps } = headlineOf(state);
  return [
    { key: "headline", label: title, description: describeSource(source), detail, icon: ICONS[status] },
    ...steps.map((command): Row => ({ label: command.title, command, icon: ["arrow-right", "textLink.foreground"] })),
    ...problemRows(state),
    ...(status === "empty" && detail ? [{ label: detail }] : []),
    ...(result?.notices ?? []).map((label): Row => ({ label, icon: ["info", "problemsInfoIcon.foreground"] })),
    ...ruleRows(state, places),
    ...excludedRows(state, places),
    ...(result ? [usageRow(result)] : []),
  ];
}

function problemRows({ root, refusal }: EditorReview): Row[] {
  if (!refusal?.problems) {
    return refusal ? [{ label: refusal.message }] : [];
  }
  return refusal.problems.map(({ path, line, column, message }) => ({
    label: `${posix.basename(path)}:${line}`,
    description: message,
    icon: ICONS.failed,
    command: openAt(uriOf(root, path), line, column),
  }));
}

/** Until there is a result, the only rules with an outcome are those already broken. */
function ruleRows(state: EditorReview, places: Places): Row[] {
  const keyOf = ({ rule }: Pick<Finding, "rule">) => `${rule.path}:${rule.line}`;
  const byRule = groupBy(state.findings, keyOf);
  const soFar = [...byRule.values()].flatMap(([first]): RuleOutcome[] =>
    first ? [{ rule: first.rule, outcome: "failed", unchecked: [] }] : [],
  );
  return (state.result?.rules ?? soFar)
    .toSorted((a, b) => OUTCOME_ORDER.indexOf(a.outcome) - OUTCOME_ORDER.indexOf(b.outcome))
    .map((outcome) => ruleRow(state, outcome, byRule.get(keyOf(outcome)) ?? [], places));
}

function ruleRow(
  state: EditorReview,
  { rule, outcome, unchecked }: RuleOutcome,
  findings: Finding[],
  places: Places,
): Row {
  const found = rule.kind === "bugs" && state.result ? huntSummary(state.result) : undefined;
  const looks = {
    failed: rule.severity === "error" ? [ICONS.failed, t`failed`] : [ICONS.warned, t`warning`],
    "not checked": [ICONS.incomplete, t`not checked`],
    passed: [state.outdated ? ICONS.outdated : ICONS.passed, found ?? t`passed`],
    "not applicable": [["dash", "disabledForeground"], t`not applicable`],
  } satisfies Record<string, [Row["icon"], string]>;
  const [icon, description] = looks[outcome];
  const hasChildren = findings.length + unchecked.length > 0;
  const children = () => [
    ...paged(findings, (finding) => findingRow(state, finding, places.get(finding))),
    ...unchecked.map(({ reason, paths }): Row => ({ label: reason, detail: paths.slice(0, 20).join(", ") })),
  ];
  return {
    key: `${rule.path}:${rule.line} ${outcome}`,
    // Beside a check mark, the built-in rule's text would promise that there is no defect.
    label: isBuiltIn(rule) ? t`Look for Bugs` : rule.text,
    description,
    icon,
    kind: "rule",
    rule,
    makeChildren: hasChildren ? children : undefined,
    open: findings.length > 0 && findings.length <= MOST_OPEN_FINDINGS,
    command: hasChildren || isBuiltIn(rule) ? undefined : openAt(uriOf(state.root, rule.path), rule.line),
  };
}

function findingRow(review: EditorReview, finding: Finding, place: PlacedFinding | "gone" | undefined): Row {
  const placed = place === "gone" ? undefined : place;
  const { rule, reason, quote, id, defect } = finding;
  const { location, ...link } = linkTo(finding, place);
  const summary = explainsFindings(rule) ? (defect?.title ?? reason) : (quote ?? reason);
  return {
    ...link,
    key: `${id} ${finding.line ?? reason}`,
    description: place === "gone" ? t`the file is gone` : placed?.edited ? t`edited, awaiting review` : summary,
    detail: [location, defect && reason, explainsFindings(rule) ? quote : reason].filter(Boolean).join("\n"),
    icon: [placed?.edited ? "edit" : "circle-small-filled"],
    kind: placed ? kindOf(placed) : "finding",
    finding,
    children: evidenceOf({ finding, review }).map(evidenceRow),
  };
}

/** Names a finding by the line where it stands now, and opens it there. */
function linkTo(finding: Finding, place: PlacedFinding | "gone" | undefined) {
  const placed = place === "gone" ? undefined : place;
  const hasLine = (finding.line ?? finding.deletedLine) !== undefined;
  const location = locationOf(placed && hasLine ? { ...finding, line: placed.range.start.line + 1 } : finding);
  return { location, label: posix.basename(location), command: placed && openFinding(placed) };
}

function openFinding({ uri, finding, range: { start }, inCopy }: PlacedFinding): vscode.Command {
  return inCopy ? openCopy(uri, finding, start) : openAt(uri, start.line + 1, start.character + 1);
}

function evidenceRow({ path, line, quote, uri }: Evidence & { uri: vscode.Uri }): Row {
  return {
    label: `${posix.basename(path)}:${line}`,
    description: quote,
    detail: path,
    icon: ["references"],
    command: openAt(uri, line),
  };
}

function excludedRows({ dismissed, result }: EditorReview, places: Places): Row[] {
  const { files = [], minor = [], overturned = [] } = result ?? {};
  function aside(finding: Finding, description = titleOf(finding)): Row {
    const { location, ...link } = linkTo(finding, places.get(finding));
    const detail = [location, titleOf(finding), finding.reason].filter((it) => it !== description).join("\n");
    return { ...link, key: finding.id, description, detail };
  }
  const skipped = files.flatMap(({ path, skip }) => (skip ? { path, skip } : []));
  return [
    ...group(t`Minor defects`, "info", minor, (it) => aside(it)),
    ...group(t`Skipped files`, "debug-step-over", skipped, ({ path, skip }) => ({
      label: path,
      description: SKIP_REASONS[skip](),
    })),
    ...group(t`Dismissed`, "mute", dismissed, (it) => ({
      ...aside(it, it.dismissalReason),
      kind: "dismissed",
      finding: it,
    })),
    ...group(t`Overturned on a second look`, "discard", overturned, ({ finding, reason }) => aside(finding, reason)),
  ];
}

function usageRow({ usage, model }: ReviewResult): Row {
  const { requests, inputTokens, outputTokens, usd, cacheHits, seconds } = usage;
  const parts = [
    usd !== undefined && formatUsd(usd),
    t`${seconds.toFixed(1)} s`,
    requests === 0 ? t`no request` : requests === 1 ? t`1 request` : t`${requests} requests`,
    requests > 0 && t`${(inputTokens + outputTokens).toLocaleString(vscode.env.language)} tokens`,
    cacheHits > 0 && t`${cacheHits} cached`,
  ];
  return { key: "usage", label: parts.filter(Boolean).join(" · "), description: model, icon: ["dashboard"] };
}
