import type { Replay } from "../../core/replay/replay";
import { blockedCommits, placeOf, totalsOf, type RuleReplay, type Trial } from "../../core/replay/tally";
import { usageParts } from "../../core/report/totals";
import { levelOf } from "../../core/report/wording";
import type { Finding } from "../../core/review/result";
import { explainsFindings } from "../../core/rules/kinds";
import { groupBy } from "../../core/system/group-by";
import { renderTable } from "../table";
import { colors, count, plain } from "../terminal";
import { paragraphs, severityOf } from "../text-report";

const { bold, dim, yellow } = colors;

/** Longer lists need --verbose. */
const COMMITS_SHOWN = 10;
const FINDINGS_SHOWN = 5;

const shortId = ({ commit }: Trial) => commit.id.slice(0, 7);

export function renderReplay(replay: Replay, verbose = false): string {
  const { commits, leftOut, rules, notices, usage } = replay;
  const cached = usage.cacheHits > 0 ? [`${usage.cacheHits} cached`] : [];
  const cost = [...usageParts(usage), ...cached, `${usage.seconds.toFixed(1)} s`].join(", ");
  const stopped = `error rules would have stopped ${blockedCommits(rules)}`;
  return paragraphs([
    ...rules.map((it) => brokenCommits(it, verbose)),
    commits.length > 0 ? table(rules) : [],
    notChecked(rules),
    notices.map((notice) => `${yellow("Note:")} ${plain(notice)}`),
    leftOut > 0 ? [yellow(`Interrupted, with ${count(leftOut, "commit")} to go. Run it again to go on.`)] : [],
    [`${bold(`Replayed ${count(commits.length, "commit")}`)}: ${stopped}${dim(" · ")}${cost}`],
  ]);
}

function brokenCommits({ rule, trials }: RuleReplay, verbose: boolean): string[] {
  const broken = trials.filter(({ outcome }) => outcome === "failed");
  const shown = verbose ? broken : broken.slice(0, COMMITS_SHOWN);
  const more = (number: number, noun: string, indent: string) =>
    number > 0 ? [dim(`${indent}and ${count(number, `more ${noun}`)}${verbose ? "" : " (-v lists them)"}`)] : [];
  const linesOf = (trial: Trial) => {
    const findings = verbose ? trial.findings : trial.findings.slice(0, FINDINGS_SHOWN);
    return [
      `  ${yellow(shortId(trial))} ${trial.commit.date} ${plain(trial.commit.subject)}`,
      ...findings.flatMap(findingLines),
      ...more(trial.findingCount - findings.length, "finding", "    "),
    ];
  };
  return broken.length === 0
    ? []
    : [
        `${bold(plain(placeOf(rule)))}  ${severityOf(rule)}  ${plain(rule.text)}`,
        ...shown.flatMap(linesOf),
        ...more(broken.length - shown.length, "commit", "  "),
      ];
}

/** Not as path:line, because the line is that commit's and a terminal would link it to today's file. */
function findingLines({ rule, path = "The change", line, reason, quote, removed }: Finding): string[] {
  const place = `${path}${line === undefined ? "" : `, line ${line}`}`;
  return [
    `    ${plain(explainsFindings(rule) ? `${place}: ${reason}` : place)}`,
    ...(quote ? [`      ${dim(removed ? "-" : ">")} ${plain(quote)}`] : []),
  ];
}

function table(rules: RuleReplay[]): string[] {
  const rows = rules.map((it) => ({ ...totalsOf(it), rule: it.rule }));
  const ifAny = (field: "notChecked" | "dismissed", title: string) =>
    rows.some((row) => row[field] > 0) ? [[title, ...rows.map((row) => String(row[field]))]] : [];
  return renderTable([
    ["Stopped", ...rows.map(({ stopped }) => String(stopped))],
    ["Passed", ...rows.map(({ passed }) => String(passed))],
    ...ifAny("notChecked", "Not checked"),
    ["Findings", ...rows.map(({ findings }) => String(findings))],
    ...ifAny("dismissed", "Dismissed"),
    ["Rule", ...rows.map(({ rule }) => `${plain(rule.text)}${rule.severity === "warn" ? dim(" (only warns)") : ""}`)],
  ]);
}

function notChecked(rules: RuleReplay[]): string[] {
  const trials = rules.flatMap((it) => it.trials);
  return [...groupBy(trials, ({ reason }) => reason)].flatMap(([reason, gaps]) => {
    const ids = [...new Set(gaps.map(shortId))];
    const commits = ids.length > FINDINGS_SHOWN ? count(ids.length, "commit") : ids.join(", ");
    return reason === undefined ? [] : `${yellow(`Not checked in ${commits}:`)} ${plain(reason)}`;
  });
}

export function replayToJson({ commits, leftOut, rules, notices, usage }: Replay): object {
  return {
    version: 1,
    commits: commits.map(({ id, date, subject }) => ({ id, date, subject })),
    leftOut,
    blocked: blockedCommits(rules),
    rules: rules.map(({ rule, trials }) => ({
      text: rule.text,
      path: rule.path,
      line: rule.line,
      severity: levelOf(rule),
      ...totalsOf({ rule, trials }),
      commits: trials.map(({ commit, outcome, reason, findings }) => ({
        id: commit.id,
        outcome,
        reason,
        findings: findings.map(({ path, line, reason, quote }) => ({ path, line, reason, quote })),
      })),
    })),
    notices,
    usage,
  };
}
