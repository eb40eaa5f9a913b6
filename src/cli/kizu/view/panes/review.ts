import { describeWait } from "../../../../core/models/rate-limit";
import { locationOf, titleOf } from "../../../../core/report/wording";
import type { Finding } from "../../../../core/review/result";
import { count } from "../../../terminal";
import { evidenceLines } from "../../../text-report";
import type { Palette } from "../config/palette";
import { summaryOf, type Summary } from "../review/summary";
import { cells, paragraph, wrap, type ScreenLine } from "../tty/cells";
import type { Size } from "../tty/screen";
import type { Style } from "../tty/style";
import type { View } from "../view";
import { heading, muted, severityOf } from "./styles";

/** For the footer. It never says "passed" alone of a review that is old or has gaps. */
export function reviewBadge({ reviewer, palette }: View): ScreenLine {
  const { progress } = reviewer.running ?? {};
  const { result, refusal, outdated } = reviewer.last ?? {};
  if (progress) {
    const steps = progress.total > 0 ? ` ${progress.done} of ${progress.total}` : "";
    const text = progress.waitSeconds ? describeWait(progress.waitSeconds) : `Reviewing…${steps}`;
    return cells(text, { color: palette.accent });
  }
  if (!result) {
    return cells(refusal ? "Not reviewed" : "", { color: palette.warning });
  }
  if (outdated) {
    return cells("Review out of date", muted(palette));
  }
  const summary = summaryOf(result);
  const words = { passed: "✓ Passed", failed: "✗ Failed", incomplete: "! Incomplete", empty: "Nothing reviewed" };
  const parts = [
    words[summary.conclusion],
    summary.conclusion === "passed" && result.findings.length > 0 && count(result.findings.length, "warning"),
    summary.hasUnchecked && "some not checked",
  ];
  return cells(parts.filter(Boolean).join(", "), styleOf(summary, palette));
}

/** Under the diff: the totals, the findings that have no line, and the notes. */
export function reviewSummary(view: View, { width, height }: Size): ScreenLine[] {
  const { reviewer, palette, live } = view;
  const { result, refusal, outdated } = reviewer.last ?? {};
  if (!reviewer.isSummaryShown) {
    return [];
  }

  const hasLines = new Set(live.watch.state.files.flatMap(({ path, lineCount }) => (lineCount > 0 ? path : [])));
  const lineless = result?.findings.filter(({ path = "", line }) => line === undefined || !hasLines.has(path)) ?? [];
  const body = result
    ? [
        ...headline(summaryOf(result), outdated, palette, width - 1),
        ...lineless.slice(0, height).flatMap((finding) => describe(finding, palette, width - 1)),
        ...summaryOf(result)
          .notes.slice(0, height)
          .flatMap((text) => prose(text, palette, width - 1)),
      ]
    : (refusal?.message ?? "").split("\n").flatMap((text) => paragraph(text, { color: palette.warning }, width - 1));

  const more = cells(`… ${view.keyLabel("report")} shows the rest.`, { bold: true });
  const hints = `${view.keyLabel("nextFinding")} next · ${view.keyLabel("report")} report · ${view.keyLabel("cancel")} hide`;
  return [
    heading(cells("Review", { bold: true, color: palette.accent }), hints, width, palette),
    ...(body.length < height ? body : [...body.slice(0, height - 2), more]).map((line) => [...cells(" "), ...line]),
  ];
}

export function reviewReport({ reviewer, palette }: View, width: number): ScreenLine[] {
  const { result, refusal, outdated } = reviewer.last ?? {};
  if (!result) {
    return (refusal?.message ?? "").split("\n").flatMap((text) => paragraph(text, {}, width));
  }
  return [
    ...headline(summaryOf(result), outdated, palette, width),
    [],
    ...result.findings.flatMap((finding) => [...describe(finding, palette, width), []]),
    ...summaryOf(result).details.flatMap((text) => prose(text, palette, width)),
  ];
}

function headline(summary: Summary, outdated: string | undefined, palette: Palette, width: number): ScreenLine[] {
  const [conclusion = "", ...totals] = summary.headline.split(/(?<=:)/);
  const style = outdated ? muted(palette) : styleOf(summary, palette);
  const warning = cells(outdated ? `${outdated} ` : "", { color: palette.warning });
  return wrap([...warning, ...cells(conclusion, style), ...cells(totals.join(""))], width);
}

function styleOf({ conclusion, hasUnchecked }: Summary, { error, added, warning }: Palette): Style {
  return {
    bold: true,
    color: conclusion === "failed" ? error : conclusion === "passed" && !hasUnchecked ? added : warning,
  };
}

function describe(finding: Finding, palette: Palette, width: number): ScreenLine[] {
  const { id, rule, reason } = finding;
  const { label, style } = severityOf(rule.severity, palette);
  const title = [
    ...cells(`${label}  `, style),
    ...cells(locationOf(finding), { bold: true }),
    ...cells(`  ${titleOf(finding)}`),
    ...cells(`  [${id}]`, muted(palette)),
  ];
  return [
    ...wrap(title, width),
    ...(reason ? paragraph(`    ${reason}`, {}, width) : []),
    ...evidenceLines(finding).flatMap((line) => paragraph(`    ${line}`, muted(palette), width)),
  ];
}

function prose(text: string, palette: Palette, width: number): ScreenLine[] {
  return paragraph(text, /^(Not checked|Note):/.test(text) ? { color: palette.warning } : {}, width);
}
