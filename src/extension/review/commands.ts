import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import type { Estimate } from "../../core/review";
import { groupBy } from "../../core/system/group-by";
import { registerCommands, warn } from "../command";
import type { RootHint } from "../repositories";
import { STAGED, type ReviewState } from "../results";
import type { Services } from "../services";
import { headlineOf } from "../view/headline";
import { askForModel, confirmSize } from "./consent";
import { pickRange } from "./range";

export const REVIEW_VIEW = "kanzaki.review";

type Selected = vscode.Uri | vscode.SourceControlResourceState;

export function registerReviewCommands(services: Services): vscode.Disposable {
  const { log, repositories, results, reviewer } = services;

  /** A row has no room for why a review fell short, so that alone is worth a notification. */
  async function reviewAndExplain(root: string, source: Source): Promise<void> {
    const state = await reviewInView(services, root, source);
    const { standing, detail, steps = [] } = state ? headlineOf(state) : {};
    const isShortfall = standing === "refused" || standing === "incomplete" || standing === "failed";
    const wasDeclined = state?.result && (state.held ?? state.lacksModel);
    if (isShortfall && detail && !wasDeclined && state?.refusal?.code !== "no-rules") {
      warn(detail, ...steps);
    }
  }

  async function review(hint: RootHint, sourceIn: (root: string) => Source | Promise<Source | undefined>) {
    const root = await repositories.pick(hint);
    const source = root && (await sourceIn(root));
    if (root && source) {
      await reviewAndExplain(root, source);
    }
  }

  /** The Explorer passes a file and then the selection. Source Control passes each selected row. */
  async function reviewFiles(...selected: (Selected | Selected[] | undefined)[]) {
    const uris = selected.flat().flatMap((it) => (it instanceof vscode.Uri ? it : (it?.resourceUri ?? [])));
    const active = vscode.window.activeTextEditor?.document.uri;
    // One side of a diff stands for its file.
    const files = (uris.length > 0 || !active ? uris : [active]).map((uri) =>
      uri.scheme === "git" ? vscode.Uri.file(uri.fsPath) : uri,
    );

    await repositories.all();
    const byRoot = groupBy(files, (uri) => repositories.rootOf(uri));
    if (files.length === 0 || byRoot.has(undefined)) {
      throw new Error(t`Open or select a saved file in the workspace to review it.`);
    }
    await Promise.all(
      [...byRoot].map(([root = "", inside]) =>
        reviewAndExplain(root, { kind: "files", paths: [...new Set(inside.map((uri) => uri.fsPath))] }),
      ),
    );
  }

  const meant = (hint?: { root?: string }) => results.states().filter(({ root }) => root === (hint?.root ?? root));

  return registerCommands(log, {
    "kanzaki.reviewStaged": (hint: RootHint) => review(hint, () => STAGED),
    "kanzaki.reviewWorkingTree": (hint: RootHint) => review(hint, () => ({ kind: "working-tree" })),
    "kanzaki.reviewAll": (hint: RootHint) => review(hint, () => ({ kind: "all" })),
    "kanzaki.reviewRange": (hint: RootHint) => review(hint, pickRange),
    "kanzaki.reviewFiles": reviewFiles,
    "kanzaki.reviewAgain": (hint?: { root?: string }) =>
      Promise.all(meant(hint).map(({ root, source }) => reviewAndExplain(root, source))),
    "kanzaki.cancel": (hint?: { root?: string }) => meant(hint).forEach(({ root }) => reviewer.cancel(root)),
    "kanzaki.clear": (hint?: { root?: string }) => meant(hint).forEach(({ root }) => reviewer.forget(root)),
    "kanzaki.showLog": () => log.show(),
  });
}

/**
 * A review that the user asked for. The view opens, without taking the focus, to show how it goes. If it stops for want
 * of a model or for its size, it shows what needed no request, asks, and goes on.
 */
export async function reviewInView(services: Services, root: string, source: Source): Promise<ReviewState | undefined> {
  const review = (confirmed?: Estimate) =>
    vscode.window.withProgress({ location: { viewId: REVIEW_VIEW } }, () =>
      services.reviewer.review(root, source, { byUser: true, confirmed }),
    );

  void vscode.commands.executeCommand(`${REVIEW_VIEW}.focus`, { preserveFocus: true });
  let state = await review();
  if (state?.lacksModel && (await askForModel(services, root))) {
    state = await review();
  }
  while (state?.held && (await confirmSize(state.held, state.result?.model))) {
    state = await review(state.held);
  }
  // The change may have moved on in the meantime.
  services.repositories.touch(root);
  return state;
}
