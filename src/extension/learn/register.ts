import * as vscode from "vscode";
import { registerCommands } from "../command";
import type { RootHint } from "../repositories";
import type { Services } from "../services";
import type { LearnServices } from "./commands";
import type { ComplaintHint } from "./complaint";

export function registerLearning(services: LearnServices & Pick<Services, "log">): vscode.Disposable {
  const commands = () => import("./commands");
  return registerCommands(services.log, {
    "kanzaki.learn": async (hint: RootHint) => (await commands()).learnFromHistory(services, hint),
    "kanzaki.draftRules": async (hint: RootHint) => (await import("./draft")).draftRules(services, hint),
    "kanzaki.makeRule": async (hint?: ComplaintHint | vscode.Uri) => (await commands()).makeRule(services, hint),
    "kanzaki.refine": async (hint: RootHint) => (await import("./refine")).refineInTerminal(services, hint),
  });
}
