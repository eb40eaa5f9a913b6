import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Source } from "../../core/git/change";
import type { Estimate } from "../../core/review";
import { groupBy } from "../../core/system/group-by";
import { registerCommands, warn } from "../command";
import { withoutCopy } from "../findings/reviewed-code";
import { askForModel } from "../model/require-model";
import type { ModelServices } from "../model/services";
import type { RootHint } from "../repositories";
import { STAGED, type EditorReview, type ReviewRequest } from "../results";
import type { Services } from "../services";
import { headlineOf } from "../view/headline";
import { describeEstimate } from "./estimate";
import { pickRange } from "./range";
import { pickSource } from "./source";

export const REVIEW_VIEW = "kanzaki.review";

export type ReviewServices = ModelServices & Pick<Services, "log" | "results" | "reviewer">;

type Selected = vscode.Uri | vscode.SourceControlResourceState;
type Selection = (Selected | Selected[] | undefined)[];

export function registerReviewCommands(services: ReviewServices): vscode.Disposable {
  const { log, repositories, results, reviewer } = services;

  /** Opens the view without taking the focus. A row has no room to say why a review did not finish, so this does. */
  async function reviewAndExplain(request: ReviewRequest): Promise<void> {
    void vscode.commands.executeCommand(`${REVIEW_VIEW}.focus`, { preserveFocus: true });
    const state = await reviewInView(services, request);
    const { status, detail, steps = [] } = state ? headlineOf(state) : {};
    const hasProblem = status === "refused" || status === "incomplete" || status === "failed";
    const wasDeclined = state?.result && (state.tooLarge ?? state.lacksModel);
    if (hasProblem && detail && !wasDeclined && state?.refusal?.code !== "no-rules") {
      warn(detail, ...steps);
    }
  }

  async function review(
    hint: RootHint,
    sourceIn: (root: string) => Source | Promise<Source | undefined>,
    bugs = false,
  ) {
    const root = await repositories.pick(hint);
    const source = root && (await sourceIn(root));
    if (root && source) {
      await reviewAndExplain({ root, source, bugs });
    }
  }

  /** The Explorer passes a file and then the selection. Source Control passes each selected row. */
  async function reviewFiles(selected: Selection, bugs = false) {
    const uris = selected.flat().flatMap((it) => (it instanceof vscode.Uri ? it : (it?.resourceUri ?? [])));
    const active = vscode.window.activeTextEditor?.document.uri;
    const files = (uris.length > 0 || !active ? uris : [active]).map(fileOf);

    await repositories.all();
    const byRoot = groupBy(files, (uri) => repositories.rootOf(uri));
    if (files.length === 0 || byRoot.has(undefined)) {
      throw new Error(t`Open or select a saved file in the workspace to review it.`);
    }
    await Promise.all(
      [...byRoot].map(([root = "", inside]) =>
        reviewAndExplain({
          root,
          source: { kind: "files", paths: [...new Set(inside.map((uri) => uri.fsPath))] },
          bugs,
        }),
      ),
    );
  }

  /** The live view and a step of the Review view name their source. Otherwise the user is asked. */
  function lookForBugs(hint: RootHint | ReviewRequest) {
    const active = vscode.window.activeTextEditor && fileOf(vscode.window.activeTextEditor.document.uri);
    const ask = (root: string) => pickSource(root, active && repositories.rootOf(active) === root ? active : undefined);
    return review(hint, hint && "source" in hint ? () => hint.source : ask, true);
  }

  const reviewsFor = (hint?: { root?: string }) => results.states().filter(({ root }) => root === (hint?.root ?? root));

  return registerCommands(log, {
    "kanzaki.reviewStaged": (hint: RootHint) => review(hint, () => STAGED),
    "kanzaki.reviewWorkingTree": (hint: RootHint | ReviewRequest) =>
      review(hint, () => (hint && "source" in hint ? hint.source : { kind: "working-tree" })),
    "kanzaki.reviewAll": (hint: RootHint) => review(hint, () => ({ kind: "all" })),
    "kanzaki.reviewRange": (hint: RootHint) => review(hint, pickRange),
    "kanzaki.reviewFiles": (...selected: Selection) => reviewFiles(selected),
    "kanzaki.lookForBugs": lookForBugs,
    "kanzaki.lookForBugsInFiles": (...selected: Selection) => reviewFiles(selected, true),
    "kanzaki.reviewAgain": (hint?: { root?: string }) => Promise.all(reviewsFor(hint).map(reviewAndExplain)),
    "kanzaki.cancel": (hint?: { root?: string }) => reviewsFor(hint).forEach(({ root }) => reviewer.cancel(root)),
    "kanzaki.clear": (hint?: { root?: string }) => reviewsFor(hint).forEach(({ root }) => reviewer.forget(root)),
    "kanzaki.showLog": () => log.show(),
  });
}

/** One side of a diff stands for its file. */
function fileOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === "git" ? vscode.Uri.file(uri.fsPath) : withoutCopy(uri);
}

/** Runs a review that the user asked for. If it needs a model or is too large, this asks and then reviews again. */
export async function reviewInView(
  services: ReviewServices,
  request: ReviewRequest,
): Promise<EditorReview | undefined> {
  const { root } = request;
  const review = (confirmed?: Estimate) =>
    vscode.window.withProgress({ location: { viewId: REVIEW_VIEW } }, () =>
      services.reviewer.review(request, { byUser: true, confirmed }),
    );

  let state = await review();
  if (state?.lacksModel && (await askForModel(services, root))) {
    state = await review();
  }
  while (state?.tooLarge && (await confirmSize(state.tooLarge, state.result?.model))) {
    state = await review(state.tooLarge);
  }
  // The files may have changed during the review.
  services.repositories.touch(root);
  return state;
}

async function confirmSize(estimate: Estimate, model = ""): Promise<boolean> {
  const detail = describeEstimate(estimate, model, t`Files to send: ${estimate.files.toLocaleString()}`);
  const question = t`This review is unusually large. Send it?`;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, t`Review`)) !== undefined;
}
