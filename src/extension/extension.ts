import * as vscode from "vscode";
import { registerAgents } from "./agents/register";
import { registerFindingActions } from "./findings/actions";
import { registerAsYouType } from "./findings/as-you-type";
import { registerDiagnostics } from "./findings/diagnostics";
import { registerFix } from "./findings/fix";
import { registerReviewedCode } from "./findings/reviewed-code";
import { registerFindingThreads } from "./findings/threads";
import { registerFirstRun } from "./first-run/register";
import { registerLearning } from "./learn/register";
import { registerModelCommands } from "./model/commands";
import { registerReviewCommands } from "./review/commands";
import { registerReviewAndCommit } from "./review/commit";
import { registerFeedback } from "./review/feedback";
import { registerRefresh } from "./review/refresh";
import { registerRulesLanguage } from "./rules/register";
import { registerScars } from "./scars/register";
import { createServices, type Services } from "./services";
import { registerReviewView } from "./view/review-view";
import { registerStatusBar } from "./view/status-bar";
import { registerWatch } from "./watch/register";
import { useEditorWording } from "./wording";

/** Features import the heavy parts of core when they first need them. The return value is only for tests. */
export function activate(context: vscode.ExtensionContext): Services {
  useEditorWording(vscode.l10n.bundle);
  const services = createServices(context);

  context.subscriptions.push(
    registerReviewCommands(services),
    registerReviewAndCommit(services),
    registerRefresh(services),
    registerFeedback(services),
    registerDiagnostics(services),
    registerFindingThreads(services),
    registerReviewedCode(services),
    registerAsYouType(services),
    registerFindingActions(services),
    registerFix(services),
    registerReviewView(services),
    registerStatusBar(services),
    registerWatch(services),
    registerRulesLanguage(services),
    registerScars(services),
    registerLearning(services),
    registerFirstRun(services),
    registerModelCommands(services),
    registerAgents(services),
  );
  return services;
}
