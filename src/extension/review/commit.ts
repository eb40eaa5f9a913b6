import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { totalsOf } from "../../core/report/wording";
import { isSameChange } from "../../core/review/run/state";
import { registerCommands, warn } from "../command";
import { requireGitRepository, type GitRepository } from "../git-extension";
import type { RootHint } from "../repositories";
import { STAGED } from "../results";
import { headlineOf, isCompletePass } from "../view/headline";
import { REVIEW_VIEW, reviewInView, type ReviewServices } from "./commands";

export function registerReviewAndCommit(services: ReviewServices): vscode.Disposable {
  const { log, repositories, results, reviewer, loadSetup } = services;

  async function reviewAndCommit(hint: RootHint): Promise<void> {
    const root = await repositories.pick(hint);
    if (!root) {
      return;
    }
    // This throws first, because core can say why there is no repository, such as a missing git.
    (await import("../../core/git/repository")).requireRepository((await loadSetup(root)).project);
    const repository = await requireGitRepository(root);
    const message = await ensureMessage(repository);
    if (!message) {
      return;
    }

    // A hunt that is on show goes on, or its defects would be committed without a word.
    const state = await reviewInView(services, { root, source: STAGED, bugs: results.get(root)?.bugs });
    if (!state?.result || !state.fingerprint || state.fingerprint.isEmpty || !isCompletePass(state.result)) {
      const { title, detail = "", steps = [] } = state ? headlineOf(state) : { title: t`Cancelled` };
      const show = { title: t`Show Review`, command: `${REVIEW_VIEW}.focus` };
      const stage = { title: t`Stage and Commit`, command: "kanzaki.stageAndCommit", arguments: [{ root }] };
      const next = state?.result?.unstaged && totalsOf(state.result).errors === 0 ? [stage] : steps.slice(0, 1);
      warn(t`Nothing was committed. ${title}. ${detail}`, ...next, show);
      return;
    }

    const setup = await loadSetup(root);
    const now = await reviewer.fingerprint(setup, STAGED);
    // A fingerprint leaves out the dismissals.
    const { applyDismissals } = await import("../../core/review");
    const again = { title: t`Review Staged and Commit`, command: "kanzaki.reviewAndCommit", arguments: [{ root }] };
    if (!isSameChange(state.fingerprint, now) || !isCompletePass(await applyDismissals(setup.project, state.result))) {
      warn(t`Nothing was committed. The staged change or its rules were edited during the review.`, again);
      return;
    }
    const finalMessage = repository.inputBox.value.trim() || message;
    if (finalMessage !== message && state.result.rules.some(({ rule }) => rule.readsIntent)) {
      warn(t`Nothing was committed. A rule reads the message, and it was edited during the review.`, again);
      return;
    }
    await commitStaged(repository, finalMessage);

    // `setup` still has the old HEAD, so this sees the change that was just committed.
    if ((await reviewer.fingerprint(setup, STAGED)).change !== now.change) {
      const range = { title: t`Review a Range`, command: "kanzaki.reviewRange", arguments: [{ root }] };
      warn(t`The commit differs from what was reviewed, probably because a git hook edited it.`, range);
      return;
    }
    vscode.window.setStatusBarMessage(`$(check) ${t`Reviewed and committed`}`, 5000);
  }

  /** Stages the files that the latest review relied on, and runs `command`. */
  async function stageAnd(command: string, root: string): Promise<void> {
    const [unstaged, repository] = [results.get(root)?.result?.unstaged, repositories.repositoryAt(root)];
    if (unstaged && repository) {
      await (await import("../../core/git/staging")).stage(repository, unstaged.paths);
    }
    await vscode.commands.executeCommand(command, { root });
  }

  return registerCommands(log, {
    "kanzaki.reviewAndCommit": reviewAndCommit,
    "kanzaki.stageAndCommit": ({ root }: { root: string }) => stageAnd("kanzaki.reviewAndCommit", root),
    "kanzaki.stageAndReview": ({ root }: { root: string }) => stageAnd("kanzaki.reviewAgain", root),
  });
}

/** Asked before the review, so that the user need not wait for it. The message stays in its box if the review fails. */
async function ensureMessage({ inputBox }: GitRepository): Promise<string> {
  if (inputBox.value.trim() === "") {
    const prompt = t`The commit is made if the review passes.`;
    inputBox.value = (await vscode.window.showInputBox({ title: t`Commit Message`, prompt })) ?? "";
  }
  return inputBox.value.trim();
}

/** This avoids the Commit command, which may offer to save and stage more than was reviewed. */
async function commitStaged(repository: GitRepository, commitMessage: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("git", repository.rootUri);
  const options = {
    signoff: settings.get<boolean>("alwaysSignOff"),
    // False would override git's own commit.gpgSign.
    signCommit: settings.get<boolean>("enableCommitSigning") ? true : undefined,
  };
  await repository.commit(commitMessage, options).catch((error: unknown) => {
    const { stderr, stdout, message } = error as Partial<Record<string, string>>;
    throw new Error(t`The review passed, but git did not commit: ${[stderr, stdout, message].find(Boolean) ?? ""}`);
  });
}
