import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { listBranches } from "../../../core/git/status";
import { formatUsd } from "../../../core/models/usage/prices";
import type { Estimate } from "../../../core/review";
import { reopenScar, withdrawingDeleted, type Wording } from "../../../core/scars";
import { inHunk, baselineLabel, describeUndone, UndoRefused, type Shown } from "../../../core/watch";
import { noOtherWorktree } from "../../../core/worktrees/wording";
import { commandFor, type Command } from "./config/bindings";
import { keyOf } from "./cursor";
import { askKey, askText, confirm, showPage } from "./dialogs";
import { Page } from "./page";
import { answerLines } from "./panes/answer";
import type { DiffPane } from "./panes/diff";
import { helpLines } from "./panes/help";
import { reviewReport } from "./panes/review";
import { CONTEXT_LINES } from "./rows";
import { runEditor } from "./run-editor";
import { patternOf, seekFinding, seekMatch, seekUnread } from "./seek";
import type { View } from "./view";

type Handler = (view: View, diff: DiffPane) => unknown;

const NO_ANSWER = "No scar has been answered yet.";

/** For a command that acts on the change at the cursor. An empty view has none. */
function atCursor(handler: (view: View, shown: Shown) => unknown): Handler {
  return async (view) => {
    const shown = await view.live.pointed();
    if (shown) {
      await handler(view, shown);
    } else {
      view.say("There is no change to act on.");
    }
  };
}

/** Scrolls to the cursor's hunk, so that it is not reverted or marked unread. Resolves to whether it had to. */
async function revealHunk({ live }: View, shown: Shown): Promise<boolean> {
  const { file, hunk, line } = shown.position;
  const isAway = Math.abs(inHunk(file, hunk, line).line - line) > CONTEXT_LINES;
  if (isAway) {
    await live.select(keyOf(shown), inHunk(file, hunk).line);
  }
  return isAway;
}

export const HANDLERS: Record<Command, Handler> = {
  nextHunk: ({ live }) => live.move("nextHunk"),
  previousHunk: ({ live }) => live.move("previousHunk"),
  nextFile: ({ live }) => live.move("nextFile"),
  previousFile: ({ live }) => live.move("previousFile"),
  nextUnread: seekUnread,
  follow: ({ live }) => live.follow(),
  ask: atCursor((view, shown) => scar(view, shown, { kind: "ask" })),
  reject: atCursor((view, shown) => scar(view, shown, { kind: "reject" })),
  comment: atCursor(comment),
  revert: atCursor(revert),
  edit: atCursor(edit),
  toggleSeen: atCursor(toggleSeen),
  undo: (view) => undo(view),
  resetBaseline,
  chooseBase,
  nextWorktree: (view) => switchWorktree(view, 1),
  previousWorktree: (view) => switchWorktree(view, -1),
  toggleStream: ({ live }) => live.toggleStream(),
  help: (view) => showPage(view, new Page("Keys", (width) => helpLines(view, width))),
  down: (_, diff) => diff.step(1),
  up: (_, diff) => diff.step(-1),
  pageDown: (_, diff) => diff.page(1),
  pageUp: (_, diff) => diff.page(-1),
  top: (_, diff) => diff.step(-Infinity),
  bottom: (_, diff) => diff.step(Infinity),
  wholeFile: ({ cursor }) => (cursor.isWholeFile = !cursor.isWholeFile),
  search,
  nextMatch: (view) => seekMatch(view, 1),
  previousMatch: (view) => seekMatch(view, -1),
  review: (view) => review(view, false),
  lookForBugs: (view) => review(view, true),
  report,
  nextFinding: (view) => seekFinding(view, 1),
  previousFinding: (view) => seekFinding(view, -1),
  nextAnswer: (view) => (view.answers.all.length > 0 ? view.answers.showNext() : view.say(NO_ANSWER)),
  wholeAnswer,
  reopen,
  cancel,
  redraw: ({ terminal }) => terminal.lookAgain(),
  // The call returns when the shell has brought the job back.
  suspend: ({ terminal }) => process.platform === "win32" || terminal.lend(() => process.kill(0, "SIGTSTP")),
  quit: ({ terminal }) => terminal.end(0),
};

async function scar(view: View, shown: Shown, wording: Wording): Promise<void> {
  await view.live.scar(shown, wording);
  view.marks.invalidate();
  view.say(`Left a scar in ${shown.position.file.path}. ${view.keyLabel("undo")} takes it back.`);
}

async function comment(view: View, shown: Shown): Promise<void> {
  const text = await view.live.whilePaused(() => askText(view, "Comment:", view.draft));
  view.draft = text;
  if (text !== undefined) {
    await scar(view, shown, { kind: "free", text });
    view.draft = undefined;
  }
}

async function revert(view: View, shown: Shown): Promise<void> {
  await revealHunk(view, shown);
  if (await view.live.revert(shown, (question) => confirm(view, question))) {
    view.say(`Reverted in ${shown.position.file.path}. ${view.keyLabel("undo")} takes it back.`);
  }
}

async function toggleSeen(view: View, shown: Shown): Promise<void> {
  if (await revealHunk(view, shown)) {
    view.say(`This is the nearest hunk. ${view.keyLabel("toggleSeen")} again acts on it.`);
  } else {
    await view.live.watch.toggleSeen(shown.position);
  }
}

async function edit({ live, terminal, config }: View, shown: Shown): Promise<void> {
  const line = await live.lineToEdit(shown);
  const { path } = shown.position.file;
  await withdrawingDeleted(live.watch.repository, path, () =>
    terminal.lend(() => runEditor(config.editor, join(shown.root, path), line)),
  );
}

async function undo(view: View, overwrite?: UndoRefused): Promise<void> {
  try {
    view.say(describeUndone(await view.live.watch.undo({ overwrite })));
    view.marks.invalidate();
  } catch (error) {
    if (!(error instanceof UndoRefused)) {
      throw error;
    }
    await answerRefusal(view, error);
  }
}

async function answerRefusal(view: View, refusal: UndoRefused): Promise<void> {
  const choices = `${refusal.canOverwrite ? "o overwrites the newer lines, " : ""}s skips this undo`;
  const key = await askKey(view, refusal.message, choices);
  if (key === "o" && refusal.canOverwrite) {
    await undo(view, refusal);
  } else if (key === "s") {
    await view.live.watch.skipUndo(refusal);
    view.say(`Skipped. ${view.keyLabel("undo")} now undoes the one before.`);
  } else if (commandFor(view.config.keys, key) === "undo") {
    await undo(view);
  }
}

async function resetBaseline(view: View): Promise<void> {
  const { watch } = view.live;
  const old = watch.state.baseline;
  if (await view.live.resetBaseline((question) => confirm(view, question))) {
    const { baseline } = watch.state;
    const undoHint = isDeepStrictEqual(old, baseline) ? "" : ` ${view.keyLabel("undo")} takes it back.`;
    view.say(`The baseline is now HEAD (${baselineLabel(baseline)}).${undoHint}`);
  }
}

async function chooseBase(view: View): Promise<void> {
  const { watch } = view.live;
  const suggestion = watch.state.baseline.base ?? (await listBranches(watch.repository))[0];
  const base = await askText(view, "Show the whole work since the branch:", suggestion);
  if (base !== undefined) {
    await watch.resetBaseline(base);
    view.say(
      `The baseline is now ${baselineLabel(watch.state.baseline)}. ${view.keyLabel("resetBaseline")} resets it.`,
    );
  }
}

async function switchWorktree(view: View, direction: 1 | -1): Promise<void> {
  const root = await view.worktrees.neighbour(direction);
  view.switchTo(root);
  if (root === undefined) {
    view.say(noOtherWorktree());
  }
}

async function search(view: View): Promise<void> {
  const text = await askText(view, "Search:");
  if (text !== undefined) {
    view.search = patternOf(text);
    await seekMatch(view, 1);
  }
}

async function review(view: View, bugs: boolean): Promise<void> {
  const { reviewer } = view;
  const { last } = reviewer;
  const tooLarge = last?.bugs === bugs && !last.outdated ? last.tooLarge : undefined;
  if (reviewer.running) {
    view.say(`A review is running. ${view.keyLabel("cancel")} stops it.`);
  } else if (!tooLarge) {
    void reviewer.review(bugs);
  } else if (await confirm(view, sendQuestion(tooLarge))) {
    void reviewer.review(bugs, tooLarge);
  }
}

function sendQuestion({ inputTokens, usd }: Estimate): string {
  const price = usd === undefined ? "" : ` (${formatUsd(usd)})`;
  return `Send about ${inputTokens.toLocaleString("en")} tokens${price} to the model?`;
}

async function report(view: View): Promise<void> {
  if (view.reviewer.last) {
    await showPage(view, new Page("Review", (width) => reviewReport(view, width)));
  } else {
    view.say(`Review with ${view.keyLabel("review")} first.`);
  }
}

async function wholeAnswer(view: View): Promise<void> {
  const { shown } = view.answers;
  if (shown) {
    await showPage(view, new Page("Answer", (width) => answerLines(shown, view.palette, width)));
  }
}

async function reopen(view: View): Promise<void> {
  const { answers, live } = view;
  if (!answers.shown) {
    answers.showNext();
  }
  const answer = answers.shown;
  if (!answer) {
    view.say(NO_ANSWER);
    return;
  }
  const text = (view.draft = await askText(view, `Reply at ${answer.path}:${answer.line}:`, view.draft));
  if (text !== undefined) {
    await live.watch.scarWith(() => reopenScar(live.watch.repository, answer, text));
    view.draft = undefined;
    view.say(`Reopened the scar in ${answer.path}. ${view.keyLabel("undo")} takes it back.`);
  }
}

function cancel(view: View): void {
  if (view.reviewer.running) {
    void view.reviewer.cancel();
    view.say("The review was stopped.");
  } else if (view.search) {
    view.search = undefined;
  } else if (view.answers.shown) {
    view.answers.hide();
  } else {
    view.reviewer.isSummaryShown = false;
  }
}
