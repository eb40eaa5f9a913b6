import { t } from "@vscode/l10n";
import type * as vscode from "vscode";
import type { Scope } from "../../core/agents/agents";

export function describeScope(scope: Scope): vscode.QuickPickItem {
  const items = {
    "project-local": { label: t`This project, for me`, description: t`Kept out of git` },
    "project-shared": { label: t`This project, for everyone`, description: t`Each person needs kizu on the PATH` },
    user: { label: t`All my projects`, description: t`In the agent's own settings` },
  };
  return items[scope];
}
