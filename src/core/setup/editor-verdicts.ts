// Lets someone whose only model is in the editor commit from a terminal.
import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import type { Repository } from "../git/repository";
import { statePath } from "../git/state";
import { noModel, type Model } from "../models/model";
import { Cache } from "../storage/cache";
import type { Setup } from "./setup";

/** The fields of a model that its cache keys depend on. */
const identityShape = z.object({ id: z.string(), name: z.string(), slots: z.number(), contextTokens: z.number() });
const KEY = { page: "model", entry: "latest" };
const CHANGED_FILES_ONLY_KEY = { page: "model", entry: "changed files only" };

const storeOf = (repository: Repository) => new Cache(statePath(repository, "editor"));

export function rememberEditorModel(repository: Repository, model: Model, changedFilesOnly = false): void {
  const store = storeOf(repository);
  store.set(KEY, z.parse(identityShape, model));
  store.set(CHANGED_FILES_ONLY_KEY, changedFilesOnly);
  store.save();
}

/** A model that answers only from the editor's cached verdicts. */
export function editorVerdicts(repository: Repository | undefined): Model | undefined {
  const identity = repository && storeOf(repository).get(KEY, identityShape);
  const reason = t`The editor has not reviewed this content. Review it there, or set up a model here with kanzaki login.`;
  return identity && { ...noModel(reason), ...identity };
}

/** A setup with no model takes the editor's verdicts. They hold only for the context that the editor showed. */
export function orEditorVerdicts(setup: Setup): Setup {
  const { repository } = setup.project;
  if (setup.model || !repository) {
    return setup;
  }
  const changedFilesOnly = storeOf(repository).get(CHANGED_FILES_ONLY_KEY, z.boolean()) === true;
  return { ...setup, model: editorVerdicts(repository), changedFilesOnly: setup.changedFilesOnly || changedFilesOnly };
}
