// Lets someone whose only model is in the editor commit from a terminal.
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { noModel, type Model } from "../models/model";
import { Cache } from "../storage/cache";

/** The fields of a model that its cache keys depend on. */
const identityShape = z.object({ id: z.string(), name: z.string(), slots: z.number(), contextTokens: z.number() });
const KEY = { page: "model", entry: "latest" };

const storeOf = (repository: Repository) => new Cache(statePath(repository, "editor"));

export function rememberEditorModel(repository: Repository, model: Model): void {
  const store = storeOf(repository);
  store.set(KEY, z.parse(identityShape, model));
  store.save();
}

/** A model that answers only from the editor's cached verdicts. */
export function editorVerdicts(repository: Repository | undefined): Model | undefined {
  const identity = repository && storeOf(repository).get(KEY, identityShape);
  const reason = t`The editor has not reviewed this content. Review it there, or set up a model here with kanzaki login.`;
  return identity && { ...noModel(reason), ...identity };
}
