import { baselineLabel, totalsLabel, unreadLabel } from "../../../../core/watch";
import type { Command } from "../config/bindings";
import { cells, truncateStart, fit, paragraph, spread, widthOf, type ScreenLine } from "../tty/cells";
import type { Frame, Size } from "../tty/screen";
import type { View } from "../view";
import { answersBadge } from "./answer";
import { reviewBadge } from "./review";
import { muted } from "./styles";

/** In a narrow window, the last ones are dropped. */
const HINTS: [Command, string][] = [
  ["help", "keys"],
  ["quit", "quit"],
  ["ask", "ask"],
  ["reject", "reject"],
  ["comment", "comment"],
  ["revert", "revert"],
  ["toggleSeen", "seen"],
  ["nextUnread", "unread"],
  ["review", "review"],
  ["lookForBugs", "bugs"],
  ["edit", "edit"],
  ["undo", "undo"],
  ["toggleStream", "stream"],
  ["search", "search"],
];

export function footer(view: View, { width, height }: Size): Frame {
  const { live, palette, message, question } = view;
  const warnings = [live.warning, view.watchProblem].flatMap((text) => text ?? []);
  const lines = [
    // Warnings stay on screen, so they are cut short to leave room for the diff.
    ...warnings.flatMap((text) => atMost(paragraph(` ${text}`, { color: palette.warning }, width), height / 5, width)),
    status(view, width),
  ];

  if (question?.editor) {
    const label = cells(` ${question.text} `, { color: palette.accent, bold: true });
    const typed = truncateStart(cells(question.editor.beforeCaret), width - widthOf(label) - 2);
    const rest = cells(question.editor.text.slice(question.editor.beforeCaret.length));
    return { lines: [...lines, [...label, ...typed, ...rest]], caret: widthOf(label) + widthOf(typed) };
  }
  if (question) {
    return {
      lines: [...lines, ...paragraph(` ${question.text}`, { color: palette.warning, bold: true }, width)],
    };
  }
  const said = message && paragraph(` ${message.text}`, message.isRefusal ? { color: palette.error } : {}, width);
  return { lines: [...lines, ...(said ?? [hints(view, width)])] };
}

function status(view: View, width: number): ScreenLine {
  const { live, palette } = view;
  const { state } = live.watch;
  const color = live.isFollowing ? palette.added : palette.warning;
  const badge = reviewBadge(view);
  const unread = unreadLabel(state);
  const parts = [
    cells(live.isFollowing ? " FOLLOWING " : " PAUSED ", { color, inverse: true, bold: true }),
    cells(` ${totalsLabel(state)}`),
    cells(state.baseline.isCommit ? ` since ${baselineLabel(state.baseline)}` : "", muted(palette)),
    cells(unread ? ` · ${unread}` : ""),
    cells(live.isFollowing ? "" : ` · ${view.keyLabel("follow")} follows`, muted(palette)),
    answersBadge(view),
  ];
  const bar = spread(partsThatFit(parts, width - widthOf(badge) - 2), [...badge, ...cells(" ")], width);
  return bar.map((cell) =>
    cell.style.inverse
      ? cell
      : { ...cell, style: { ...cell.style, color: cell.style.color ?? palette.text, background: palette.selection } },
  );
}

function hints(view: View, width: number): ScreenLine {
  const { palette, config, live } = view;
  const urgent: typeof HINTS = live.watch.state.notice ? [["resetBaseline", "reset baseline"]] : [];
  const parts = [...urgent, ...HINTS]
    .filter(([command]) => config.keys[command].length > 0)
    .map(([command, word]) => [
      ...cells(` ${view.keyLabel(command)}`, { color: palette.accent, bold: true }),
      ...cells(` ${live.isStream ? word.replace("stream", "changes") : word} `, muted(palette)),
    ]);
  return fit(partsThatFit(parts, width), width);
}

function atMost(lines: ScreenLine[], count: number, width: number): ScreenLine[] {
  const last = Math.floor(count) - 1;
  return lines.length > count ? [...lines.slice(0, last), fit(lines.slice(last).flat(), width)] : lines;
}

/** As many of the first parts as fit, and at least one. */
function partsThatFit(parts: ScreenLine[], width: number): ScreenLine {
  let used = 0;
  return parts.filter((part, index) => (used += widthOf(part)) <= width || index === 0).flat();
}
