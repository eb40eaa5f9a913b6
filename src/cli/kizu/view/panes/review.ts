import { count } from "../../../terminal";
import type { Palette } from "../config/palette";
import type { Outcome, Remark } from "../review/outcome";
import { cells, paragraph, wrap, type Line } from "../tty/cells";
import type { Style } from "../tty/style";
import type { Size } from "../tty/screen";
import type { View } from "../view";
import { heading, muted, severityOf } from "./look";

const STALE = "The files or the rules have changed since.";

/** For the footer. It never says "passed" alone of a review that is old or has gaps. */
export function reviewBadge({ reviewer, palette }: View): Line {
  const { progress, outcome, refusal, isStale } = reviewer;
  if (progress !== undefined) {
    return cells(`Reviewing… ${progress}`.trim(), { color: palette.accent });
  }
  if (!outcome) {
    return cells(refusal === undefined ? "" : "Not reviewed", { color: palette.warning });
  }
  const words = { passed: "✓ Passed", failed: "✗ Failed", incomplete: "! Incomplete", empty: "Nothing reviewed" };
  const warnings = outcome.conclusion === "passed" && outcome.findings.length > 0;
  const parts = [
    isStale ? "Review out of date" : words[outcome.conclusion],
    !isStale && warnings && count(outcome.findings.length, "warning"),
    !isStale && outcome.hasUnchecked && "some not checked",
  ];
  return cells(parts.filter(Boolean).join(", "), isStale ? muted(palette) : styleOf(outcome, palette));
}

/** Under the diff: the verdict, and all that no line of a diff can show. */
export function reviewSummary(view: View, { width, height }: Size): Line[] {
  const { reviewer, palette, live } = view;
  const { outcome, refusal, isSummaryShown, isStale } = reviewer;
  if (!isSummaryShown) {
    return [];
  }

  const hasLines = new Set(live.watch.state.files.flatMap(({ path, lineCount }) => (lineCount > 0 ? path : [])));
  const lineless = outcome?.findings.filter(({ path = "", line }) => line === undefined || !hasLines.has(path)) ?? [];
  const body = outcome
    ? [
        ...headline(outcome, isStale, palette, width - 1),
        ...lineless.slice(0, height).flatMap((finding) => describe(finding, palette, width - 1)),
        ...outcome.summary.slice(0, height).flatMap((text) => prose(text, palette, width - 1)),
      ]
    : (refusal ?? "").split("\n").flatMap((text) => paragraph(text, { color: palette.warning }, width - 1));

  const more = cells(`… ${view.keyOf("report")} shows the rest.`, { bold: true });
  const hints = `${view.keyOf("nextFinding")} next · ${view.keyOf("report")} report · ${view.keyOf("cancel")} hide`;
  return [
    heading(cells("Review", { bold: true, color: palette.accent }), hints, width, palette),
    ...(body.length < height ? body : [...body.slice(0, height - 2), more]).map((line) => [...cells(" "), ...line]),
  ];
}

export function reviewReport({ reviewer: { outcome, refusal, isStale }, palette }: View, width: number): Line[] {
  if (!outcome) {
    return (refusal ?? "").split("\n").flatMap((text) => paragraph(text, {}, width));
  }
  return [
    ...headline(outcome, isStale, palette, width),
    [],
    ...outcome.findings.flatMap((finding) => [...describe(finding, palette, width), []]),
    ...outcome.details.flatMap((text) => prose(text, palette, width)),
  ];
}

function headline(outcome: Outcome, isStale: boolean, palette: Palette, width: number): Line[] {
  const [verdict = "", ...totals] = outcome.headline.split(/(?<=:)/);
  const style = isStale ? muted(palette) : styleOf(outcome, palette);
  const stale = cells(isStale ? `${STALE} ` : "", { color: palette.warning });
  return wrap([...stale, ...cells(verdict, style), ...cells(totals.join(""))], width);
}

function styleOf({ conclusion, hasUnchecked }: Outcome, { error, added, warning }: Palette): Style {
  return {
    bold: true,
    color: conclusion === "failed" ? error : conclusion === "passed" && !hasUnchecked ? added : warning,
  };
}

function describe({ id, rule, location, reason }: Remark, palette: Palette, width: number): Line[] {
  const { label, style } = severityOf(rule.severity, palette);
  const title = [
    ...cells(`${label}  `, style),
    ...cells(location, { bold: true }),
    ...cells(`  ${rule.text}`),
    ...cells(`  [${id}]`, muted(palette)),
  ];
  return [...wrap(title, width), ...(reason ? paragraph(`    ${reason}`, {}, width) : [])];
}

function prose(text: string, palette: Palette, width: number): Line[] {
  return paragraph(text, /^(Not checked|Note):/.test(text) ? { color: palette.warning } : {}, width);
}
