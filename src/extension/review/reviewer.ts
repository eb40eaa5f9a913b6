import { resolve } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import type { Estimate } from "../../core/review";
import type { Finding, ReviewResult } from "../../core/review/result";
import { messageOf } from "../../core/system/error";
import { isOutside, pathFrom, realPath } from "../../core/system/files";
import type { Basics } from "../basics";
import type { EditorSetup } from "../model/setup";
import type { ReviewState } from "../results";
import type { CallOptions } from "../worker/call";
import { lend } from "../worker/lend";

interface Permission {
  byUser: boolean;
  /** The size that the user has agreed to. A change that has grown since is held again. */
  confirmed?: Estimate;
}

/** Runs reviews, one at a time in each repository, and records how they go. */
export class Reviewer implements vscode.Disposable {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly services: Pick<Basics, "context" | "log" | "thread" | "results">) {}

  async setup(root: string, options?: { byUser: boolean }): Promise<EditorSetup> {
    return (await import("../model/setup")).editorSetup(this.services.context, root, options);
  }

  /** Takes the place of any review under way there. Resolves to how it ended, or to nothing if it lost its place. */
  async review(root: string, source: Source, options: Permission): Promise<ReviewState | undefined> {
    const { results, thread, log } = this.services;
    const cancellation = new AbortController();
    const { signal } = cancellation;
    this.cancel(root);
    this.running.set(root, cancellation);

    let state: ReviewState = { root, source, findings: [] };
    const isCurrent = () => this.running.get(root) === cancellation;
    const record = (news: Partial<ReviewState>) => isCurrent() && results.update((state = { ...state, ...news }));
    const handlers = {
      progress: (progress: ReviewState["progress"]) => record({ progress }),
      findings: (findings: Finding[]) => record({ findings: [...state.findings, ...findings] }),
      held: (held: Estimate) => record({ held }),
    };

    record({ progress: { done: 0, total: 0 } });
    try {
      const setup = await this.setup(root, options);
      record({ stamp: await thread.run("stamp", { ...setup, source }, { signal }) });
      const result = await this.run(setup, source, { signal, handlers }, options.confirmed);
      log.info(`${root}: ${source.kind}, ${result.findings.length} findings, ${JSON.stringify(result.usage)}`);
      const lacksModel = setup.isUnset && result.rules.some(({ reach, unchecked }) => reach && unchecked.length > 0);
      record({ progress: undefined, result, findings: result.findings, lacksModel });
    } catch (error) {
      const refusal = error instanceof Error ? error : new Error(messageOf(error));
      log.info(`${root}: ${signal.aborted ? "cancelled" : (refusal.stack ?? "")}`);
      record({ progress: undefined, refusal: signal.aborted ? undefined : refusal });
    }
    return isCurrent() && this.running.delete(root) ? state : undefined;
  }

  /** What the cache and the pattern rules know about a change. It makes no request. */
  recall(setup: EditorSetup, source: Source): Promise<ReviewResult> {
    const model = { ...setup.model, unavailable: t`The model has not been asked yet.` };
    return this.run({ ...setup, model }, source, {});
  }

  cancel(root: string): void {
    this.running.get(root)?.abort();
  }

  /** Drops a repository's review, finished or not. */
  forget(root: string): void {
    this.cancel(root);
    this.running.delete(root);
    this.services.results.delete(root);
  }

  dispose(): void {
    this.running.forEach((cancellation) => cancellation.abort());
  }

  private run(
    setup: EditorSetup,
    source: Source,
    { signal, handlers }: CallOptions,
    confirmed?: Estimate,
  ): Promise<ReviewResult> {
    const settings = vscode.workspace.getConfiguration("kanzaki");
    const options = {
      ...setup,
      source,
      verify: settings.get<boolean>("verify"),
      maxBytes: settings.get<number>("maxBytes"),
      holdAbove: confirmed?.inputTokens ?? settings.get<number>("askAboveTokens", 0),
      notices: [...setup.notices, ...unsavedNotices(setup, source)],
    };
    return this.services.thread.run("review", options, { signal, handlers: { ...handlers, ...lend(setup.model) } });
  }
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
