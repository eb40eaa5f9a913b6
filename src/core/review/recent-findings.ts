// `kanzaki dismiss` is given only an id. These remember what the latest ids stood for.
import { t } from "@vscode/l10n";
import type { Repository } from "../git/repository";
import { KanzakiError } from "../system/error";
import { Cache } from "./cache";
import { dismissibleOf, dismissibleShape, type Dismissible } from "./dismissals";
import type { Finding } from "./finding";
import { statePath } from "../git/state";

const storeOf = (repository: Repository) => new Cache(statePath(repository, "findings"));
/** Sixteen pages, each of bounded length. */
const keyOf = (id: string) => ({ page: id.slice(0, 1), entry: `id ${id}` });

export function rememberFindings(repository: Repository, findings: Finding[]): void {
  const store = storeOf(repository);
  for (const finding of findings.filter(({ id }) => !store.get(keyOf(id), dismissibleShape))) {
    store.set(keyOf(finding.id), dismissibleOf(finding));
  }
  store.save();
}

export function recallFinding(repository: Repository, id: string): Dismissible {
  const finding = /^[0-9a-f]+$/.test(id) ? storeOf(repository).get(keyOf(id), dismissibleShape) : undefined;
  if (!finding) {
    throw new KanzakiError(
      "bad-input",
      t`No recent finding has the id ${id}. Run kanzaki check, and take the id from its output.`,
    );
  }
  return finding;
}
