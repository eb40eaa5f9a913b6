import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import type { ChangeFingerprint, Estimate } from "../../core/review";
import type { ReviewResult } from "../../core/review/result";
import { trackReview } from "../../core/review/run/state";
import { isOutside, pathFrom, realPath } from "../../core/system/files";
import { gitRepositoryAt } from "../git-extension";
import type { EditorSetup, LoadSetup } from "../model/setup";
import type { EditorReview, Results, ReviewRequest } from "../results";
import { lendModel } from "../worker/lend-model";
import { receiveResult } from "../worker/reviewed-lines";
import type { CoreThread } from "../worker/thread";

/** Runs reviews, one at a time in each repository, and records how they go. */
export class Reviewer implements vscode.Disposable {
  private readonly running = new Map<string, AbortController>();

  constructor(
    private readonly thread: CoreThread,
    private readonly results: Results,
    private readonly loadSetup: LoadSetup,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Replaces any review that is running there. Resolves to how it ended, or to nothing if it was replaced in turn. */
  async review(
    { root, source, bugs }: ReviewRequest,
    { byUser, confirmed }: { byUser: boolean; confirmed?: Estimate },
  ): Promise<EditorReview | undefined> {
    const cancellation = new AbortController();
    const isCurrent = () => this.running.get(root) === cancellation;
    this.cancel(root);
    this.running.set(root, cancellation);

    let setup: EditorSetup | undefined;
    const state = await trackReview(
      { root, source, bugs, signal: cancellation.signal },
      async (context) => {
        setup = await this.loadSetup(root, { byUser, feature: byUser ? "review" : "review-on-stage" });
        const { input, callbacks } = lendModel(setup);
        const options = await optionsFor(setup, source, bugs);
        return receiveResult((receiver) =>
          this.thread.run("review", { ...input, ...options, confirmed }, { ...context, ...callbacks, ...receiver }),
        );
      },
      (running) => isCurrent() && this.results.update(running),
    );

    const { result, refusal } = state;
    const summary = result && `${source.kind}, ${result.findings.length} findings, ${JSON.stringify(result.usage)}`;
    this.log.info(`${root}: ${summary ?? refusal?.stack ?? "cancelled"}`);
    if (!isCurrent()) {
      return undefined;
    }
    const needsModel = result?.rules.some(({ reach, unchecked }) => reach && unchecked.length > 0);
    const finished = { ...state, lacksModel: setup?.isUnset && needsModel };
    this.running.delete(root);
    this.results.update(finished);
    return finished;
  }

  /** What the cache and the pattern rules know about a change. It makes no request. */
  async recall(setup: EditorSetup, source: Source, bugs?: boolean): Promise<ReviewResult> {
    const input = { ...lendModel(setup).input, ...(await optionsFor(setup, source, bugs)) };
    return receiveResult((receiver) => this.thread.run("recall", input, receiver));
  }

  fingerprint({ project, customRules }: EditorSetup, source: Source): Promise<ChangeFingerprint> {
    return this.thread.run("fingerprint", { project, customRules, source });
  }

  cancel(root: string): void {
    this.running.get(root)?.abort();
  }

  /** Drops a repository's review, finished or not. */
  forget(root: string): void {
    this.cancel(root);
    this.running.delete(root);
    this.results.delete(root);
  }

  dispose(): void {
    this.running.forEach((cancellation) => cancellation.abort());
  }
}

async function optionsFor(setup: EditorSetup, source: Source, bugs: boolean | undefined) {
  const settings = vscode.workspace.getConfiguration("kanzaki");
  const isUncommitted = source.kind === "staged" || source.kind === "working-tree";
  return {
    source,
    bugs,
    intent: isUncommitted ? (await gitRepositoryAt(setup.project.root))?.inputBox.value : undefined,
    verify: settings.get<boolean>("verify"),
    maxBytes: settings.get<number>("maxBytes"),
    askAboveTokens: settings.get<number>("askAboveTokens"),
    notices: [...setup.notices, ...unsavedNotices(setup, source)],
  };
}

function unsavedNotices({ project: { root }, customRules }: EditorSetup, source: Source): string[] {
  const readsDisk = source.kind !== "staged" && source.kind !== "range";
  const custom = customRules && pathFrom(root, realPath(resolve(root, customRules.path)));
  const paths = vscode.workspace.textDocuments
    .filter(({ uri, isDirty }) => isDirty && uri.scheme === "file")
    .map(({ uri }) => pathFrom(root, realPath(uri.fsPath)))
    .filter((path) => path === custom || (!isOutside(path) && (readsDisk || path.endsWith(".kanzaki/rules.md"))));
  return paths.length > 0 ? [t`Unsaved edits were not read: ${paths.join(", ")}`] : [];
}
