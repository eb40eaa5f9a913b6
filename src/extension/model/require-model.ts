import { t } from "@vscode/l10n";
import type { Feature } from "../../core/models/usage/log";
import { warn } from "../command";
import { modelStep } from "../view/headline";
import type { ModelServices } from "./services";
import type { EditorSetup } from "./setup";

/** Reviews that start together, in several repositories, share one question. */
let choosing: Promise<boolean> | undefined;

/** Resolves to whether a model was chosen. */
export function askForModel(
  services: ModelServices,
  root: string,
  why = t`Where may your code go? Press Escape to use only the pattern rules`,
): Promise<boolean> {
  return (choosing ??= import("./choose")
    .then(({ chooseModel }) => chooseModel(services, root, why))
    .finally(() => (choosing = undefined)));
}

/**
 * For a command that needs a model. If none is set up, it asks the user to choose. If it cannot be
 * used, it says why.
 */
export async function requireModel(
  services: ModelServices,
  root: string,
  feature: Feature,
): Promise<EditorSetup | undefined> {
  const setup = await services.loadSetup(root, { byUser: true, feature });
  if (setup.isUnset) {
    const isChosen = await askForModel(services, root, t`This needs a model. Where may your code go?`);
    return isChosen ? services.loadSetup(root, { byUser: true, feature }) : undefined;
  }
  if (setup.model.unavailable !== undefined) {
    warn(setup.model.unavailable, modelStep({ model: undefined }));
    return undefined;
  }
  return setup;
}
