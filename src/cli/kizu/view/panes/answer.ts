import type { Answer } from "../../../../core/scars";
import { answerText, changeSummary } from "../../../../core/scars/answer-wording";
import { isChanged, type DiffLine } from "../../../../core/text/compare-lines";
import { splitLines } from "../../../../core/text/lines";
import { count } from "../../../terminal";
import type { Palette } from "../config/palette";
import { cells, paragraph, wrap, type ScreenLine } from "../tty/cells";
import type { Size } from "../tty/screen";
import type { View } from "../view";
import { SIGNS } from "./row";
import { heading, muted } from "./styles";

/** For the footer. */
export function answersBadge(view: View): ScreenLine {
  const { answers, palette } = view;
  const unreverted = answers.all.filter(({ isUnreverted }) => isUnreverted).length;
  const key = view.keyLabel("nextAnswer");
  if (unreverted > 0) {
    return cells(` · ${count(unreverted, "reject")} not reverted (${key})`, { color: palette.error, bold: true });
  }
  return cells(answers.all.length > 0 ? ` · ${count(answers.all.length, "answer")} (${key})` : "", muted(palette));
}

/** Under the diff: one answer, and what changed at its place. */
export function answerPane(view: View, { width, height }: Size): ScreenLine[] {
  const { answers, palette } = view;
  const { shown, all } = answers;
  if (!shown) {
    return [];
  }
  const whole = answerLines(shown, palette, width - 1);
  const body = whole.length < height ? whole : answerLines(withoutContext(shown), palette, width - 1);
  const more = cells(`… ${view.keyLabel("wholeAnswer")} shows the rest.`, { bold: true });
  const title = all.length > 1 ? `Answer ${all.indexOf(shown) + 1}/${all.length}` : "Answer";
  const hints = [
    `${view.keyLabel("reopen")} reopen`,
    ...(all.length > 1 ? [`${view.keyLabel("nextAnswer")} next`] : []),
    `${view.keyLabel("cancel")} hide`,
  ];
  return [
    heading(cells(title, { bold: true, color: palette.accent }), hints.join(" · "), width, palette),
    ...(body.length < height ? body : [...body.slice(0, height - 2), more]).map((line) => [...cells(" "), ...line]),
  ];
}

export function answerLines(answer: Answer, palette: Palette, width: number): ScreenLine[] {
  const { path, line, kind, text, change, isUnreverted } = answer;
  const scar = [...cells(`${path}:${line} `, { bold: true }), ...cells(`[${kind}] ${text}`, { color: palette[kind] })];
  const reply = splitLines(answerText(answer)).flatMap((part) => paragraph(part, {}, width - 2));
  const quoted = reply.map((part) => [...cells("┃ ", { color: palette.accent }), ...part]);
  const summary = changeSummary(answer);
  return [
    ...wrap(scar, width),
    // The warning comes first, so that a long answer cannot push it off the screen.
    ...(isUnreverted
      ? [...paragraph(`✗ ${summary}`, { color: palette.error, bold: true }, width), ...quoted]
      : [...quoted, ...paragraph(summary, muted(palette), width)]),
    ...(change?.lines ?? []).flatMap((it) => diffLine(it, palette, width)),
  ];
}

/** Where nothing changed, the line that the scar was left on stays. */
function withoutContext(answer: Answer): Answer {
  const { change, quote } = answer;
  const lines = change?.lines.filter((it) => isChanged(it) || it.text.trim() === quote) ?? [];
  return { ...answer, change: change && { ...change, lines } };
}

function diffLine({ kind, number, text }: DiffLine, palette: Palette, width: number): ScreenLine[] {
  const gutter = `${String(kind === "removed" ? "" : number).padStart(4)} ${SIGNS[kind]}`;
  return wrap(cells(`${gutter} ${text}`, kind === "kept" ? muted(palette) : { color: palette[kind] }), width);
}
