// Tells the user which model is in effect, and whether it works.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Credentials } from "../../core/models/credentials";
import { askServer } from "../../core/models/local/server";
import { overridesOf } from "../../core/setup/overrides";
import { describeEndpoint, describeOrigin, type StatusRow } from "../../core/setup/status";
import { warn } from "../command";
import { plainText } from "../plain-text";
import { withCancellableProgress } from "../progress";
import { modelStep } from "../view/headline";
import type { ModelServices } from "./services";
import type { EditorSetup } from "./setup";

export function describeModel({ model, endpoint }: EditorSetup): vscode.QuickPickItem {
  if (model.unavailable !== undefined) {
    return { label: `$(warning) ${t`No model can be used`}`, detail: plainText(model.unavailable) };
  }
  const { url, model: name, access } = endpoint?.origins ?? {};
  const origins = [url, name, access].flatMap((it) => (it && it.place !== "default" ? describeOrigin(it) : []));
  return {
    label: `$(check) ${plainText(model.name)}`,
    detail: endpoint ? t`From ${[...new Set(origins)].join(", ")}` : t`One of the editor's models`,
  };
}

/** What `kanzaki status` shows. */
export async function showDetails({ model, endpoint, notices }: EditorSetup): Promise<void> {
  const asked = endpoint?.isLocal
    ? await withCancellableProgress(t`Asking the server for its models…`, (signal) =>
        askServer(endpoint, process.env, signal),
      )
    : undefined;
  const rows: StatusRow[] = endpoint
    ? describeEndpoint(asked?.endpoint ?? endpoint)
    : [{ label: t`Model`, value: model.unavailable ?? model.name, from: t`the editor` }];
  const items = [
    ...rows.map(({ label, value, from }) => ({ label: plainText(`${label}: ${value}`), description: t`From ${from}` })),
    ...notices.map((notice) => ({ label: `$(info) ${plainText(notice)}` })),
  ];
  await vscode.window.showQuickPick(items, { title: t`The Model in Effect` });
}

export async function testModel({ loadSetup }: ModelServices, root: string): Promise<void> {
  const { model } = await loadSetup(root, { byUser: true, feature: "model-test" });
  const { probeModel } = await import("../../core/review");
  const probe = await withCancellableProgress(t`Testing the model…`, (signal) => probeModel(model, signal));
  if (probe?.ok) {
    void vscode.window.showInformationMessage(plainText(probe.message));
  } else if (probe) {
    warn(probe.message, modelStep({ model: model.name }));
  }
}

/** Says where code goes from now on, and warns if a variable overrides the new `login`. */
export async function announce(
  services: ModelServices,
  root: string,
  { login, lead = "" }: { login?: Credentials; lead?: string },
): Promise<void> {
  const { model, endpoint, isUnset } = await services.loadSetup(root, { byUser: true });
  const overrides = login && endpoint ? overridesOf(login, endpoint) : [];
  const outcome = `${lead} ${model.unavailable ?? t`Reviews now go to ${model.name}.`}`.trim();
  services.repositories.known().forEach((it) => services.repositories.touch(it));

  if (overrides.length > 0) {
    warn(
      t`Your choice is saved, but overridden by ${overrides.join(", ")}. ${outcome} Remove what overrides it, and restart the editor if that was in the environment.`,
      modelStep({ model: model.name }),
    );
  } else if (model.unavailable !== undefined && !isUnset) {
    warn(outcome, modelStep({ model: undefined }));
  } else {
    void vscode.window
      .showInformationMessage(plainText(outcome), ...(isUnset ? [] : [t`Test`]))
      .then((test) => test && vscode.commands.executeCommand("kanzaki.testModel", { root }));
  }
}
