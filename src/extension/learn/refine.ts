import { delimiter } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { writeOwnLaunchers } from "../agents/launchers";
import type { RootHint } from "../repositories";
import type { Services } from "../services";

/** It costs money, so it asks first. The user adds arguments in the terminal, because each shell quotes differently. */
export async function refineInTerminal(
  { context, repositories }: Pick<Services, "context" | "repositories">,
  hint: RootHint,
): Promise<void> {
  const root = await repositories.pick(hint);
  const items = [
    {
      isRun: true,
      label: t`Run`,
      detail: t`Your Claude CLI writes and reviews three apps, with a budget of $5 for each.`,
    },
    { isRun: false, label: t`Edit the Command First`, detail: t`To add your own complaints with -g, or set --budget.` },
  ];
  const placeHolder = t`Train a new CLAUDE.md in the folder named output`;
  const choice = root && (await vscode.window.showQuickPick(items, { placeHolder }));
  if (!choice) {
    return;
  }

  // Our own copy comes first here, because another program has the same name.
  const { folder } = await writeOwnLaunchers(context);
  const env = { PATH: [folder, process.env.PATH].join(delimiter) };
  const terminal = vscode.window.createTerminal({ name: "kanzaki refine", cwd: root, env });
  terminal.show();
  terminal.sendText("kanzaki refine ", choice.isRun);
}
