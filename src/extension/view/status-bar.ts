import { basename } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { describeSource } from "../../core/report/wording";
import { Batch } from "../batch";
import { plainText } from "../plain-text";
import { REVIEW_VIEW } from "../review/commands";
import type { Services } from "../services";
import { headlineOf, ICONS, STATUSES, unreviewedRoots } from "./headline";

/** With several repositories, it names the most urgent review, and says which have none. */
export function registerStatusBar(services: Pick<Services, "log" | "repositories" | "results">): vscode.Disposable {
  const { log, repositories, results } = services;
  const item = vscode.window.createStatusBarItem("kanzaki.status", vscode.StatusBarAlignment.Left);
  item.name = t`Kanzaki Review`;
  item.command = `${REVIEW_VIEW}.focus`;

  function show(): void {
    const headlines = results
      .states()
      .map((state) => ({ ...headlineOf(state), state }))
      .sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
    const [first] = headlines;
    const title = first?.title ?? (vscode.workspace.isTrusted ? t`No review yet` : t`Restricted Mode`);
    const lines = headlines.map(({ state, title: own, detail }) =>
      plainText(`${basename(state.root)} (${describeSource(state.source)}): ${own}. ${detail ?? ""}`),
    );
    const isUnfinished = (first?.status === "incomplete" || first?.status === "refused") && !first.state.recalled;

    // A bare "Passed" beside the commit button would be taken for the staged change.
    const scope = first && first.state.source.kind !== "staged" ? ` · ${describeSource(first.state.source)}` : "";
    const name = first && repositories.withGit().length > 1 ? `${basename(first.state.root)}: ` : "";
    const unreviewed = first ? unreviewedRoots(services).map((root) => t`${basename(root)}: not reviewed`) : [];
    const others = unreviewed.length > 1 ? [t`${unreviewed.length} repositories not reviewed`] : unreviewed;
    const summary = plainText([`${name}${title}${scope}`, ...others].join(" · "));

    item.text = first ? `$(${ICONS[first.status][0]}) Kanzaki · ${summary}` : "$(checklist) Kanzaki";
    item.tooltip = [...lines, ...unreviewed.map(plainText)].join("\n") || title;
    item.accessibilityInformation = { label: t`Kanzaki: ${summary}`, role: "button" };
    item.backgroundColor = isUnfinished ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    // The extension starts in every window, and most projects do not use it.
    item[first || repositories.haveRules() ? "show" : "hide"]();

    void vscode.commands.executeCommand("setContext", "kanzaki.reviewing", first?.status === "running");
  }

  const showing = new Batch(20, show, log);
  showing.add();
  return vscode.Disposable.from(
    results.onDidChange(() => showing.add()),
    repositories.onDidChange(() => showing.add()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => showing.add()),
    showing,
    item,
  );
}
