import { printable } from "../text/printable";
import type { RefineReport } from "./report";

const BAR_WIDTH = 40;
const MAX_COMPLAINTS = 20;

export function renderReport(report: RefineReport): string {
  const { settings, versions, stoppedBecause, costUsd: cost } = report;
  const lines = [
    `${versions.length} of ${settings.iterations} iterations finished. ${stoppedBecause ?? ""}`.trim(),
    "",
    "Scores",
    ...versions.flatMap(chartOf),
    ...bestVersionLines(report),
    "",
    "Complaints",
    ...complaintsOf(report),
    "",
    `Cost: ${dollars(cost.total)} (generation ${dollars(cost.generation)}, review ${dollars(cost.review)}, evolution ${dollars(cost.evolution)})`,
  ];
  return `${lines.map(printable).join("\n")}\n`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

function chartOf({ version, scores, failures }: RefineReport["versions"][number]): string[] {
  const rows = Object.entries(scores).map(([stage, score], index) => {
    const bar = score === null ? "  no score" : `${score.toFixed(0).padStart(5)} ${barOf(score)}`;
    return `  ${(index === 0 ? `v${version}` : "").padEnd(4)}${stage.padEnd(10)}${bar}`;
  });
  return [...rows, ...failures.map((failure) => `      ${failure}`), ""];
}

function barOf(score: number): string {
  return "█".repeat(Math.round((score / 100) * BAR_WIDTH)).padEnd(BAR_WIDTH, "·");
}

function bestVersionLines({ bestVersion, untriedVersion, versions }: RefineReport): string[] {
  const best = versions.find(({ version }) => version === bestVersion)?.scores.total;
  return [
    typeof best === "number"
      ? `CLAUDE-v${String(bestVersion)}.md scored best, with ${best}. Each score is of one app, so a small gap may be chance.`
      : "No version has a score.",
    `The last version, CLAUDE-v${untriedVersion}.md, was never tried.`,
  ];
}

function complaintsOf({ grudges }: RefineReport): string[] {
  const shown = grudges.filter(({ typed }, index) => typed ?? index < MAX_COMPLAINTS);
  const rows = shown.map(
    ({ count, category, text, typed }) =>
      `${`${count}×`.padStart(6)} ${category.padEnd(12)}${text}${typed ? ` (typed: ${typed.join("; ")})` : ""}`,
  );
  const rest = grudges.length - shown.length;
  return [...(rows.length > 0 ? rows : ["  None."]), ...(rest > 0 ? [`  ${rest} more are in report.json.`] : [])];
}
