// The status of a review, in the words that the view and the status bar share.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { describeWait } from "../../core/models/rate-limit";
import { gapsByReason, huntSummary, totalsOf, whyEmpty, whyUnstaged } from "../../core/report/wording";
import { conclusionOf, type ReviewResult } from "../../core/review/result";
import type { ErrorCode } from "../../core/system/error";
import type { EditorReview } from "../results";
import type { Services } from "../services";

/** From the most urgent. Each has a shape of its own, so that none depends on colour. */
export const ICONS = {
  running: ["loading~spin"],
  refused: ["stop-circle", "problemsErrorIcon.foreground"],
  failed: ["error", "problemsErrorIcon.foreground"],
  incomplete: ["question", "problemsWarningIcon.foreground"],
  cancelled: ["circle-slash"],
  outdated: ["history"],
  warned: ["warning", "problemsWarningIcon.foreground"],
  passed: ["pass", "testing.iconPassed"],
  empty: ["dash"],
} satisfies Record<string, [icon: string, color?: string]>;

export const STATUSES = Object.keys(ICONS);

interface Headline {
  status: keyof typeof ICONS;
  title: string;
  /** The reason, when the title does not give it. */
  detail?: string;
  steps: vscode.Command[];
}

export function headlineOf(state: EditorReview): Headline {
  const { root, progress, result, refusal, outdated } = state;
  const step = (title: string, command: string) => ({ title, command, arguments: [{ root }] });
  const isStagedRecall = state.recalled && !state.bugs && state.source.kind === "staged";
  const again = step(isStagedRecall ? t`Review Staged` : t`Review Again`, "kanzaki.reviewAgain");

  if (progress) {
    const title = progress.total > 0 ? t`Reviewing… ${progress.done} of ${progress.total}` : t`Reviewing…`;
    return {
      status: "running",
      title: progress.waitSeconds ? describeWait(progress.waitSeconds) : title,
      steps: [step(t`Cancel`, "kanzaki.cancel")],
    };
  }
  if (refusal) {
    const { code } = refusal;
    const detail =
      code === "rules-format" ? t`The rules have format errors. Fix them, then review again.` : refusal.message;
    return { status: "refused", title: t`Not reviewed`, detail, steps: [remedyFor(code), again].flat() };
  }
  if (!result) {
    return { status: "cancelled", title: t`Cancelled`, detail: t`The review did not finish.`, steps: [again] };
  }
  if (outdated) {
    return { status: "outdated", title: t`Out of date`, detail: outdated, steps: [again] };
  }

  const empty = whyEmpty(result);
  if (empty) {
    const elsewhere = result.source.kind === "staged" && result.files.length === 0;
    const next = elsewhere ? workingTreeStep(state) : again;
    return { status: "empty", title: t`Nothing was checked`, detail: empty, steps: [next] };
  }
  if (result.unstaged) {
    const stage = step(t`Stage and Review Again`, "kanzaki.stageAndReview");
    return { ...titleOf(result, state), detail: whyUnstaged(result.unstaged), steps: [stage] };
  }
  const [gap] = gapsByReason(result).keys();
  const remedy = result.usage.isOverLimit ? dailyLimitStep() : modelStep(result);
  const steps = gap === undefined ? [] : state.recalled || state.tooLarge ? [again] : [remedy, again];
  return { ...titleOf(result, state), detail: gap && t`Some rules were not checked. ${gap}`, steps };
}

/** Whether every rule that applies was checked, and no error rule is broken. */
export function isCompletePass(result: ReviewResult): boolean {
  return conclusionOf(result) === "passed" && gapsByReason(result).size === 0;
}

/** The repositories that have rules and no review. A pass elsewhere says nothing about them. */
export function unreviewedRoots({ repositories, results }: Pick<Services, "repositories" | "results">): string[] {
  return repositories.withGit().filter((root) => !results.get(root) && repositories.mayHaveRulesFor(root, "."));
}

export function countFindings(count: number): string {
  return count === 1 ? t`1 finding` : t`${count} findings`;
}

export function modelStep({ model }: { model: string | undefined }): vscode.Command {
  return { title: model ? t`Change Model` : t`Choose Model`, command: "kanzaki.chooseModel" };
}

export function dailyLimitStep(): vscode.Command {
  return { title: t`Change Daily Limit`, command: "kanzaki.changeDailyLimit" };
}

function titleOf(result: ReviewResult, { recalled, bugs }: EditorReview): Pick<Headline, "status" | "title"> {
  const { errors, warnings } = totalsOf(result);
  const unchecked = result.rules.filter((it) => it.unchecked.length > 0).length;
  const unstaged = result.unstaged?.paths.length ?? 0;
  const counts = [
    errors === 1 ? t`1 error` : errors > 1 && t`${errors} errors`,
    warnings === 1 ? t`1 warning` : warnings > 1 && t`${warnings} warnings`,
    unchecked > 0 && t`${unchecked} not checked`,
    unstaged === 1 ? t`1 file not staged` : unstaged > 1 && t`${unstaged} files not staged`,
  ]
    .filter(Boolean)
    .join(", ");

  if (conclusionOf(result) === "failed") {
    return { status: "failed", title: t`Failed: ${counts}` };
  }
  if (unchecked > 0) {
    return { status: "incomplete", title: recalled ? t`Not reviewed yet: ${counts}` : t`Incomplete: ${counts}` };
  }
  if (warnings > 0) {
    return { status: "warned", title: t`Passed: ${counts}` };
  }
  return { status: "passed", title: (bugs ? huntSummary(result) : undefined) ?? t`Passed` };
}

function workingTreeStep({ root, bugs }: EditorReview): vscode.Command {
  const hint = { root, source: { kind: "working-tree" } };
  return bugs
    ? { title: t`Look for Bugs in the Working Tree`, command: "kanzaki.lookForBugs", arguments: [hint] }
    : { title: t`Review Working Tree`, command: "kanzaki.reviewWorkingTree", arguments: [hint] };
}

function remedyFor(code: ErrorCode | undefined): vscode.Command | [] {
  switch (code) {
    case "no-rules":
      return { title: t`Create Rules`, command: "kanzaki.init" };
    case "no-repository":
      return { title: t`Initialize Repository`, command: "git.init" };
    case "bad-input":
    case "too-large":
      return settingsStep(t`Open Settings`);
    case "rules-format":
      return [];
    default:
      return { title: t`Show Log`, command: "kanzaki.showLog" };
  }
}

export function settingsStep(title: string): vscode.Command {
  // The model's settings belong to the machine that the extension runs on.
  const command = vscode.env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  return { title, command, arguments: [{ query: "@ext:kanzaki.kanzaki-review" }] };
}
