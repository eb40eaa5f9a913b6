import { t } from "@vscode/l10n";
import { openProject, type OpenOptions, type Repository } from "../git/repository";
import { KanzakiError } from "../system/error";

export async function openRepositoryToWatch(folder: string, options?: OpenOptions): Promise<Repository> {
  const { root, repository } = await openProject(folder, options);
  if (!repository) {
    throw new KanzakiError("no-repository", t`${root} is not in a git repository. Run git init to watch it.`);
  }
  return repository;
}
