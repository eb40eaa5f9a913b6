import { conclusionLabel, costPhrase, countPhrases } from "../core/report/totals";
import {
  describeSource,
  gapsByReason,
  huntSummary,
  titleOf,
  locationOf,
  unstagedLines,
  whyEmpty,
} from "../core/report/wording";
import { SKIP_REASONS, type Finding, type ReviewResult } from "../core/review/result";
import type { Rule } from "../core/rules";
import { groupBy } from "../core/system/group-by";
import { colors, count, plain } from "./terminal";

const { bold, dim, green, red, yellow } = colors;

/** Longer lists of paths need --verbose. */
const PATHS_SHOWN = 10;

export const severityOf = ({ severity }: Rule) => (severity === "error" ? red("error") : yellow("warning"));

/** Not as path:line, which tools would take for a finding. */
export function evidenceLines({ evidence = [] }: Finding): string[] {
  return evidence.map(({ path, line, quote }) => `see ${plain(path)}, line ${line}: ${plain(quote)}`);
}

export function renderFinding(finding: Finding): string {
  const { rule, reason, quote, removed, id } = finding;
  const lines = [
    `${bold(plain(locationOf(finding)))}  ${severityOf(rule)}  ${plain(titleOf(finding))}  ${dim(`[${id}]`)}`,
    reason && `    ${plain(reason)}`,
    quote && `    ${dim(removed ? "-" : ">")} ${plain(quote)}`,
    ...evidenceLines(finding).map((line) => dim(`    ${line}`)),
  ];
  return `${lines.filter(Boolean).join("\n")}\n\n`;
}

interface SummaryOptions {
  feedbackPath?: string;
  verbose?: boolean;
  blocksCommit: boolean;
  /** Whether the user typed the command below the root. */
  inSubfolder?: boolean;
}

/** What follows the findings. Its last line has the totals. */
export function renderSummary(
  result: ReviewResult,
  { feedbackPath, verbose = false, blocksCommit, inSubfolder }: SummaryOptions,
): string {
  const empty = whyEmpty(result);
  const sections = [
    verbose ? details(result) : [],
    overturned(result),
    hunt(result, verbose),
    skipped(result, verbose),
    notChecked(result, verbose),
    [
      ...result.notices.map((notice) => `${yellow("Note:")} ${plain(notice)}`),
      ...(feedbackPath ? [`Feedback for a coding agent: ${feedbackPath}`] : []),
      ...(blocksCommit ? ["To commit with those rules unchecked: KANZAKI_ALLOW_INCOMPLETE=1 git commit"] : []),
      ...(empty ? [yellow(empty)] : []),
    ],
    unstagedLines(result.unstaged, inSubfolder).map((line) => red(plain(line))),
    result.files.length > 0 ? [totals(result)] : [],
  ];
  return paragraphs(sections);
}

export function paragraphs(sections: string[][]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}

function details({ source, model, rules, files, consulted, dismissed }: ReviewResult): string[] {
  return [
    `Source: ${plain(describeSource(source))}`,
    `Model: ${plain(model ?? "none")}`,
    `Rules: ${rules.length}`,
    ...rules.map(
      ({ rule, outcome, reach }) => `  ${outcome.padEnd(14)}  ${plain(rule.text)}${reach ? dim(`  @${reach}`) : ""}`,
    ),
    ...files.filter((file) => !file.skip).map(({ path, status }) => `File: ${plain(path)} (${status})`),
    ...consulted.map((path) => `Consulted: ${plain(path)}`),
    ...dismissed.map((finding) => `Dismissed: [${finding.id}] ${plain(titleOf(finding))}`),
  ];
}

function overturned(result: ReviewResult): string[] {
  // Not as path:line, which tools would take for a finding.
  return result.overturned.flatMap(({ finding: { path, line, rule, reason }, reason: why }) => [
    `Overturned on a second look: ${plain(rule.text)}${path ? ` (${plain(path)}${line ? `, line ${line}` : ""})` : ""}`,
    `    Reported: ${plain(reason)}`,
    `    Overturned: ${plain(why)}`,
  ]);
}

/** Minor defects are counted in one line, until they are asked for. */
function hunt(result: ReviewResult, verbose: boolean): string[] {
  const { minor } = result;
  const listed = minor.flatMap((it) => [
    `Minor: ${plain(titleOf(it))} (${plain(it.path ?? "")}${it.line ? `, line ${it.line}` : ""})`,
    `    ${plain(it.reason)}`,
  ]);
  const counted = minor.length > 0 ? [`${count(minor.length, "minor defect")} not counted (-v lists them).`] : [];
  const summary = huntSummary(result);
  return [...(summary ? [`${summary}.`] : []), ...(verbose ? listed : counted)];
}

function skipped({ files }: ReviewResult, verbose: boolean): string[] {
  return [...groupBy(files, (file) => file.skip)].flatMap(([skip, group]) =>
    skip
      ? `Skipped (${SKIP_REASONS[skip]()}): ${listPaths(
          group.map((file) => file.path),
          verbose,
        )}`
      : [],
  );
}

function notChecked(result: ReviewResult, verbose: boolean): string[] {
  const read = new Set(result.files.filter((file) => !file.skip).map((file) => file.path));
  return [...gapsByReason(result)].flatMap(([reason, gaps]) => [
    `${yellow("Not checked:")} ${plain(reason)}`,
    ...gaps.map(({ rule, paths }) => {
      const isSome = paths.length > 0 && !(paths.length === read.size && paths.every((path) => read.has(path)));
      return `    ${severityOf(rule)}  ${plain(rule.text)}${isSome ? dim(`  (${listPaths(paths, verbose)})`) : ""}`;
    }),
  ]);
}

function listPaths(paths: string[], verbose: boolean): string {
  const shown = verbose ? paths : paths.slice(0, PATHS_SHOWN);
  const more = paths.length > shown.length ? `, and ${paths.length - shown.length} more (-v lists them)` : "";
  return `${plain(shown.join(", "))}${more}`;
}

function totals(result: ReviewResult): string {
  const label = conclusionLabel(result);
  const color = label === "Passed" ? green : label === "Failed" ? red : yellow;
  return `${bold(color(label))}: ${[...countPhrases(result), costPhrase(result)].join(dim(" · "))}`;
}
