import { existsSync } from "node:fs";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { credentialsPath } from "../../core/models/credentials";
import { currentLogin } from "../../core/setup/current-login";
import { logout } from "../../core/setup/login";
import { messageOf } from "../../core/system/error";
import { warn } from "../command";
import { plainText } from "../plain-text";
import { modelStep, settingsStep } from "../view/headline";
import { forgetChoice, hasChoice, saveChoice } from "./choice";
import { askForKey, modelOptions, type ModelOption } from "./options";
import type { ModelServices } from "./services";
import type { EditorSetup } from "./setup";
import { announce, describeModel, showDetails, testModel } from "./status";

type Item = ModelOption | (vscode.QuickPickItem & { act?(): unknown });

/** Resolves to whether a model was chosen. The `.env` in `root` may override the choice. */
export async function chooseModel(services: ModelServices, root: string, placeHolder: string): Promise<boolean> {
  // A broken setting must not stop the user from choosing another model.
  const setup = await services.loadSetup(root, { byUser: true }).catch(messageOf);
  const current = typeof setup === "string" ? undefined : currentLogin(setup.endpoint);
  const items: Item[] = [...(await itemsInEffect(services, root, setup)), heading(t`Choose`), ...modelOptions(current)];
  const picked = await vscode.window.showQuickPick(items, {
    title: t`Choose Model`,
    placeHolder,
    ignoreFocusOut: true,
  });
  if (!picked || !("ask" in picked)) {
    await picked?.act?.();
    return false;
  }

  try {
    const choice = await picked.ask();
    if (choice) {
      await saveChoice(services.context.secrets, choice);
      await announce(services, root, { login: "login" in choice ? choice.login : undefined });
    }
    return choice !== undefined;
  } catch (error) {
    warn(messageOf(error), modelStep({ model: undefined }));
    return false;
  }
}

async function itemsInEffect(services: ModelServices, root: string, setup: EditorSetup | string): Promise<Item[]> {
  const { secrets } = services.context;
  const settings = settingsStep(t`Model Settings`);
  const openSettings = () => vscode.commands.executeCommand(settings.command, ...(settings.arguments as unknown[]));

  const items: Item[] = [];
  if (typeof setup === "string") {
    items.push({ label: `$(warning) ${t`No model can be used`}`, detail: plainText(setup), act: openSettings });
  } else if (!setup.isUnset) {
    items.push(
      { ...describeModel(setup), act: () => showDetails(setup) },
      {
        label: `$(beaker) ${t`Test`}`,
        description: t`Sends one tiny request, with none of your code`,
        act: () => testModel(services, root),
      },
      { label: `$(gear) ${settings.title}`, description: t`Its name, window and limits`, act: openSettings },
    );
    const login = currentLogin(setup.endpoint);
    if (login) {
      const description = t`Keeps the address and the model`;
      items.push({ label: `$(key) ${t`Change Key`}`, description, ask: () => askForKey(login, t`Change Key`) });
    }
  }

  if (await hasChoice(secrets)) {
    items.push({
      label: `$(sign-out) ${t`Sign Out`}`,
      description: t`Forgets the model or key that was chosen here`,
      act: () => forgetChoice(secrets).then(() => announce(services, root, { lead: t`The choice was forgotten.` })),
    });
  } else if (existsSync(credentialsPath(process.env))) {
    items.push({
      label: `$(sign-out) ${t`Sign Out`}`,
      description: t`Removes the saved login, for the command line too`,
      act: async () => announce(services, root, { lead: await logout(process.env) }),
    });
  }
  return items.length > 0 ? [heading(t`In effect`), ...items] : [];
}

function heading(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}
