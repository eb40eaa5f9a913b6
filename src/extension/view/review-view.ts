import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { Batch } from "../batch";
import type { EditorReview } from "../results";
import { REVIEW_VIEW } from "../review/commands";
import type { Services } from "../services";
import { countFindings, headlineOf, unreviewedRoots } from "./headline";
import { childrenOf, nodesOf, treeItemOf, type Row, type TreeNode } from "./tree-item";

type ViewServices = Pick<Services, "log" | "placements" | "repositories" | "results">;

/** The states that have a welcome text with buttons in package.json. It shows while the tree is empty. */
type Welcome = "ready" | "no-rules" | "nothing-staged" | "cancelled";

export function registerReviewView(services: ViewServices): vscode.Disposable {
  const { log, placements, repositories, results } = services;
  const changes = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<TreeNode>(REVIEW_VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: treeItemOf,
      getChildren: (parent) => (parent ? nodesOf(childrenOf(parent), parent) : topNodes(services)),
    },
  });

  let shownRoots = "";

  function showSummary(): void {
    const states = results.states();
    const welcome = welcomeOf(services);
    const findings = states.reduce((sum, state) => sum + state.findings.length, 0);
    view.description = findings > 0 ? countFindings(findings) : undefined;
    view.badge = { value: findings, tooltip: countFindings(findings) };

    // Repositories change at every save, and most changes leave the rows as they are.
    const roots = [...repositories.withGit(), ...unreviewedRoots(services)].join();
    if (roots !== shownRoots) {
      shownRoots = roots;
      redrawing.add();
    }

    const hasFeedback = results.all().some((result) => result.findings.length > 0);
    for (const [key, value] of Object.entries({ welcome, hasReview: states.length > 0, hasFeedback })) {
      void vscode.commands.executeCommand("setContext", `kanzaki.${key}`, value);
    }
  }

  const summarizing = new Batch(20, showSummary, log);
  const redrawing = new Batch(150, () => changes.fire(undefined), log);
  summarizing.add();
  return vscode.Disposable.from(
    results.onDidChange(() => [summarizing, redrawing].forEach((batch) => batch.add())),
    repositories.onDidChange(() => summarizing.add()),
    placements.onDidChange(() => redrawing.add()),
    summarizing,
    redrawing,
    view,
    changes,
  );
}

export async function topNodes(services: ViewServices): Promise<TreeNode[]> {
  if (welcomeOf(services)) {
    return [];
  }
  const { rowsOf } = await import("./rows");
  const states = services.results.states();
  const places = services.placements.reviewed();

  const reviews = states.flatMap((state) => {
    const { root } = state;
    const [headline, ...rest] = rowsOf(state, places);
    const isOneOfMany = states.length > 1 || services.repositories.withGit().length > 1;
    const named = isOneOfMany && { description: `${basename(root)} · ${headline.description ?? ""}` };
    const top = { ...headline, ...named, kind: "review" as const };
    return nodesOf(states.length > 1 ? [{ ...top, children: rest, open: true }] : [top, ...rest], { id: root, root });
  });
  return [
    ...reviews,
    ...unreviewedRoots(services).flatMap((root) => nodesOf([unreviewedRow(root)], { id: root, root })),
  ];
}

function unreviewedRow(root: string): Row {
  return { label: t`Not reviewed`, description: basename(root), icon: ["circle-large-outline"], kind: "unreviewed" };
}

function welcomeOf(services: ViewServices): Welcome | undefined {
  const { results, repositories } = services;
  const [state, ...others] = results.states();
  if (state) {
    return others.length === 0 && repositories.withGit().length <= 1 ? welcomeFor(state) : undefined;
  }
  return repositories.haveRules() ? "ready" : "no-rules";
}

function welcomeFor(state: EditorReview): Welcome | undefined {
  const { refusal, result, source, findings, dismissed, bugs } = state;
  if (refusal?.code === "no-rules") {
    return "no-rules";
  }
  if (result?.files.length === 0 && source.kind === "staged" && !bugs) {
    return "nothing-staged";
  }
  return findings.length + dismissed.length === 0 && headlineOf(state).status === "cancelled" ? "cancelled" : undefined;
}
