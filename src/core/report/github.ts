import { SKIP_REASONS, type Finding, type ReviewResult } from "../review/result";
import { groupBy } from "../system/group-by";
import { printable } from "../text/printable";
import { gapsByReason, levelOf, locationOf, shownAt, titleOf, unstagedLines } from "./wording";

/** GitHub Actions' workflow commands, one on each line. */
export function renderAnnotations(result: ReviewResult): string {
  const skipped = result.files.flatMap(({ path, skip }) => (skip ? `${path} (${SKIP_REASONS[skip]()})` : []));
  const lines = [
    // GitHub shows ten of each level, and nothing else tells a reader that a rule went unchecked.
    ...uncheckedCommands(result),
    ...(result.unstaged ? [command("error", { title: "Not staged" }, unstagedLines(result.unstaged))] : []),
    ...result.findings.map(findingCommand),
    ...result.overturned.map(({ finding, reason }) =>
      command("notice", { title: "Overturned on a second look" }, [finding.rule.text, finding.reason, reason]),
    ),
    ...result.notices.map((notice) => command("notice", { title: "Kanzaki" }, [notice])),
    ...(skipped.length > 0 ? [command("notice", { title: "Skipped" }, skipped)] : []),
  ];
  return lines.map((line) => `${line}\n`).join("");
}

/** One command for each level, so that many reasons cannot crowd out the findings. */
function uncheckedCommands(result: ReviewResult): string[] {
  const byLevel = groupBy([...gapsByReason(result)], ([, gaps]) =>
    gaps.some(({ rule }) => rule.severity === "error") ? "error" : "warning",
  );
  return [...byLevel].map(([level, reasons]) =>
    command(
      level,
      { title: "Not checked" },
      reasons.flatMap(([reason, gaps]) => [`Not checked: ${reason}`, ...gaps.map(({ rule }) => `- ${rule.text}`)]),
    ),
  );
}

/** The job's log shows only the message, so that names the place and the rule too. */
function findingCommand(finding: Finding): string {
  const { rule, reason, quote = "", id, evidence = [] } = finding;
  const where = shownAt(finding);
  return command(levelOf(rule), { file: where?.path, line: where?.line, title: titleOf(finding) }, [
    `${locationOf(finding)}: ${titleOf(finding)} [${id}]`,
    reason,
    quote,
    ...evidence.map((it) => `See ${it.path}:${it.line}: ${it.quote}`),
  ]);
}

function command(level: string, properties: Record<string, string | number | undefined>, lines: string[]): string {
  const escape = (text: string, special: RegExp) => printable(text).replace(special, encodeURIComponent);
  const list = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escape(String(value), /[%:,]/g)}`,
  );
  return `::${level} ${list.join(",")}::${lines
    .filter(Boolean)
    .map((line) => escape(line, /%/g))
    .join("%0A")}`;
}
