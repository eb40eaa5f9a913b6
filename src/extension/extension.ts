import { config } from "@vscode/l10n";
import * as vscode from "vscode";
import { registerDiagnostics } from "./findings/diagnostics";
import { registerReviewCommands } from "./review/commands";
import { createServices, type Services } from "./services";
import { registerReviewView } from "./view/review-view";
import { registerStatusBar } from "./view/status-bar";

/** Features import the heavy parts of core when they first need them. What this returns is for tests, and is no API. */
export function activate(context: vscode.ExtensionContext): Services {
  config({ contents: vscode.l10n.bundle ?? {} });
  const services = createServices(context);

  context.subscriptions.push(
    registerReviewCommands(services),
    registerDiagnostics(services),
    registerReviewView(services),
    registerStatusBar(services),
  );
  return services;
}
