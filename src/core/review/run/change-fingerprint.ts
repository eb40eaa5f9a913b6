import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { listChange, type Change, type Source } from "../../git/change";
import { currentBranch } from "../../git/head";
import type { Project } from "../../git/repository";
import { statePath } from "../../git/state";
import type { CustomRules } from "../../rules";
import { digest } from "../../system/digest";
import { KanzakiError } from "../../system/error";
import { unlessMissing } from "../../system/files";
import { isDismissalPath } from "../dismissals/dismissals";
import { checklistAbove } from "../select/load-rules";

/** What a review would read at one moment. A result is out of date when a later fingerprint differs. */
export interface ChangeFingerprint {
  branch: string | undefined;
  commit: string | undefined;
  /** The commit that a range ends at, unless that is checked out. */
  otherCommit?: string;
  /** A digest of the content and the rules. */
  change: string;
  isEmpty: boolean;
  /** Changes whenever any process caches a verdict. */
  cachedAt: number | undefined;
}

export async function fingerprintChange(
  project: Project,
  source: Source,
  custom?: CustomRules,
): Promise<ChangeFingerprint> {
  const { repository } = project;
  const listing = listChange(project, source);
  const [branch, side, parts] = await Promise.all([
    repository && currentBranch(repository),
    listing.then(
      (change) => change.side,
      () => undefined,
    ),
    listing
      .then((change) => describeChange(project, change, custom))
      .catch((error: unknown) => {
        // A refused review is out of date when the reason for the refusal changes.
        if (error instanceof KanzakiError) {
          return [error.message];
        }
        throw error;
      }),
  ]);
  return {
    branch,
    commit: repository?.parents.join(),
    otherCommit: typeof side === "object" && side.tree !== repository?.parents[0] ? side.tree : undefined,
    change: digest(parts),
    isEmpty: parts.length === 0,
    cachedAt: repository && unlessMissing(() => lstatSync(statePath(repository, "cache")))?.mtimeMs,
  };
}

async function describeChange(project: Project, { entries, side }: Change, custom?: CustomRules): Promise<unknown[]> {
  // Dismissing a finding writes a file here, and must not put the review that found it out of date.
  const reviewed = entries.filter(({ path }) => side !== "disk" || !/(^|\/)\.kanzaki\//.test(path));
  if (reviewed.length === 0) {
    return [];
  }

  const paths = reviewed.map((entry) => entry.path);
  const { rules, files, ignores } = await checklistAbove(project, paths, custom);
  // A staged review stages the dismissal too.
  const judged = reviewed.filter(({ path }) => !isDismissalPath(path));
  const contents = judged.map(({ path, oldPath, kind, modeChange, before, after, onDisk }) => {
    const stats = onDisk ? lstatSync(resolve(project.root, path), { throwIfNoEntry: false }) : undefined;
    return [path, oldPath, kind, modeChange, before, after, stats?.mtimeMs, stats?.size, ignores(path)];
  });
  return [rules, files, contents];
}
