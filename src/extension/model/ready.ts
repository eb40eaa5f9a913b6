import { warn } from "../command";
import { askForModel } from "../review/consent";
import type { Services } from "../services";
import { modelStep } from "../view/headline";
import type { EditorSetup } from "./setup";

/** For a command that is no use without a model. It leads to choosing one, or says why there is none. */
export async function setupToAsk(services: Services, root: string): Promise<EditorSetup | undefined> {
  const setup = await services.reviewer.setup(root, { byUser: true });
  if (setup.isUnset) {
    return (await askForModel(services, root)) ? services.reviewer.setup(root, { byUser: true }) : undefined;
  }
  if (setup.model.unavailable !== undefined) {
    warn(setup.model.unavailable, modelStep({ model: undefined }));
    return undefined;
  }
  return setup;
}
