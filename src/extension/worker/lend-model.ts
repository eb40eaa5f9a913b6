// The model stays on the extension host, which has `vscode.lm` and the editor's proxy settings.
// A job asks it through a callback.
import type { AskerOptions } from "../../core/models/asker";
import type { Model } from "../../core/models/model";
import type { Setup } from "../../core/setup/setup";

/** A setup as plain data, which can pass to the core thread. */
export interface PlainSetup extends Omit<Setup, "model"> {
  model: Omit<Model, "ask" | "refresh">;
}

export interface LentModel {
  signal: AbortSignal;
  onProgress?: AskerOptions["onProgress"];
  ask: Model["ask"];
  refresh?: (input: undefined, context: { signal?: AbortSignal }) => ReturnType<NonNullable<Model["refresh"]>>;
}

/** On the host: splits a setup into a job's input and its callbacks. */
export function lendModel({ model, ...setup }: Setup & { model: Model }) {
  const { id, name, slots, contextTokens, timeoutSeconds, unavailable, priceKey } = model;
  const input: PlainSetup = {
    ...setup,
    model: { id, name, slots, contextTokens, timeoutSeconds, unavailable, priceKey },
  };
  const ask: Model["ask"] = (prompt, call) => model.ask(prompt, call);
  const { refresh: refreshModel } = model;
  const refresh: LentModel["refresh"] = refreshModel && ((_, { signal }) => refreshModel(signal));
  return { input, callbacks: { ask, refresh } };
}

/** On the core thread: puts the setup together again. Cancelling the job also stops git. */
export function borrowModel<Input extends PlainSetup>(input: Input, { signal, onProgress, ask, refresh }: LentModel) {
  const { root, repository } = input.project;
  return {
    ...input,
    signal,
    onProgress,
    project: { root, repository: repository && { ...repository, git: { ...repository.git, signal } } },
    model: { ...input.model, ask, refresh: refresh && (() => refresh(undefined, { signal })) },
  };
}
