import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerCommands, warn } from "../command";
import { requireGitRepository, type GitRepository } from "../git-extension";
import type { RootHint } from "../repositories";
import { STAGED } from "../results";
import type { Services } from "../services";
import { headlineOf, isCompletePass } from "../view/headline";
import { REVIEW_VIEW, reviewInView } from "./commands";

export function registerReviewAndCommit(services: Services): vscode.Disposable {
  const { log, repositories, reviewer, thread } = services;

  async function reviewAndCommit(hint: RootHint): Promise<void> {
    const root = await repositories.pick(hint);
    if (!root) {
      return;
    }
    // Core knows why there is no repository, such as a missing git.
    (await import("../../core/git/repository")).requireRepository((await reviewer.setup(root)).project);
    const repository = await requireGitRepository(root);
    const message = await ensureMessage(repository);
    if (!message) {
      return;
    }

    const state = await reviewInView(services, root, STAGED);
    if (!state?.result || !state.stamp || state.stamp.isEmpty || !isCompletePass(state.result)) {
      const { title, detail = "", steps = [] } = state ? headlineOf(state) : { title: t`Cancelled` };
      const show = { title: t`Show Review`, command: `${REVIEW_VIEW}.focus` };
      warn(t`Nothing was committed. ${title}. ${detail}`, ...steps.slice(0, 1), show);
      return;
    }

    const setup = await reviewer.setup(root);
    const { branch, commit, change } = await thread.run("stamp", { ...setup, source: STAGED });
    if (branch !== state.stamp.branch || commit !== state.stamp.commit || change !== state.stamp.change) {
      const again = { title: t`Review Staged and Commit`, command: "kanzaki.reviewAndCommit", arguments: [{ root }] };
      warn(t`Nothing was committed. The staged change or its rules were edited during the review.`, again);
      return;
    }
    await commitStaged(repository, repository.inputBox.value.trim() || message);

    // `setup` still compares the index with the commit before this one.
    if ((await thread.run("stamp", { ...setup, source: STAGED })).change !== change) {
      const range = { title: t`Review a Range`, command: "kanzaki.reviewRange", arguments: [{ root }] };
      warn(t`The commit differs from what was reviewed, probably because a git hook edited it.`, range);
      return;
    }
    vscode.window.setStatusBarMessage(`$(check) ${t`Reviewed and committed`}`, 5000);
  }

  return registerCommands(log, { "kanzaki.reviewAndCommit": reviewAndCommit });
}

/** Asked before the review, so that the user need not wait for it. The message stays in its box if the review fails. */
async function ensureMessage({ inputBox }: GitRepository): Promise<string> {
  if (inputBox.value.trim() === "") {
    const prompt = t`The commit is made if the review passes.`;
    inputBox.value = (await vscode.window.showInputBox({ title: t`Commit Message`, prompt })) ?? "";
  }
  return inputBox.value.trim();
}

/** Not by the Commit command, which may offer to save and stage more than was reviewed. */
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
