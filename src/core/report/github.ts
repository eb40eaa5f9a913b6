import { SKIP_REASONS, type ReviewResult } from "../review/result";
import { printable } from "../text/printable";
import { gapsByReason, levelOf, shownAt, titleOf, unstagedLines } from "./wording";

/** GitHub Actions' workflow commands, one on each line. */
export function renderAnnotations(result: ReviewResult): string {
  const skipped = result.files.flatMap(({ path, skip }) => (skip ? `${path} (${SKIP_REASONS[skip]()})` : []));
  const lines = [
    ...result.findings.map((finding) => {
      const { rule, reason, quote, id, evidence = [] } = finding;
      const where = shownAt(finding);
      return command(levelOf(rule), { file: where?.path, line: where?.line, title: titleOf(finding) }, [
        reason,
        quote ?? "",
        ...evidence.map((it) => `See ${it.path}:${it.line}: ${it.quote}`),
        `Finding ${id}`,
      ]);
    }),
    ...[...gapsByReason(result)].map(([reason, gaps]) => {
      const level = gaps.some(({ rule }) => rule.severity === "error") ? "error" : "warning";
      return command(level, { title: "Not checked" }, [reason, ...gaps.map(({ rule }) => rule.text)]);
    }),
    ...(result.unstaged ? [command("error", { title: "Not staged" }, unstagedLines(result.unstaged))] : []),
    ...result.overturned.map(({ finding, reason }) =>
      command("notice", { title: "Overturned on a second look" }, [finding.rule.text, finding.reason, reason]),
    ),
    ...result.notices.map((notice) => command("notice", { title: "Kanzaki" }, [notice])),
    ...(skipped.length > 0 ? [command("notice", { title: "Skipped" }, skipped)] : []),
  ];
  return lines.map((line) => `${line}\n`).join("");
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
