// A squash merge, a cherry-pick or a checkout of one file copies lines from a commit, and git keeps no link to it.
import { branchWith, commitsSince } from "../../git/history";
import type { Repository } from "../../git/repository";
import { runGit } from "../../git/run";
import type { Session } from "../hooks/session";
import { appendActivity, happeningNow } from "./activity";
import { openForGate } from "./baseline";
import type { Baseline } from "./state";

/** Each one costs a diff. */
const MAX_COMMITS = 6;

/** Notes the commits on branches that the arguments of a git command name. */
export async function noteNamedCommits(session: Session, root: string, args: string, env: NodeJS.ProcessEnv) {
  const repository = await openForGate(session, root, env);
  const names = args.split(/[\s"'=;&|]+|\.{2,}/).filter((word) => /^\w[\w./~^-]*$/.test(word));
  if (repository && names.length > 0) {
    const input = names.map((name) => `${name}^{commit}\n`).join("");
    const ids = (await runGit(repository.git, ["cat-file", "--batch-check"], input)).match(/^\w+(?= commit )/gm) ?? [];
    const branches = await Promise.all(ids.map((id) => branchWith(repository, id)));
    const commits = ids.filter((_, index) => branches[index]);
    appendActivity(session, happeningNow(session, [{ kind: "copy", root, commits }]));
  }
}

/** Those that were there before the baseline, and hold none of the agent's unreviewed work. */
export async function olderNamedCommits(repository: Repository, baseline: Baseline, copiedFrom: string[]) {
  const named = [...new Set(copiedFrom)];
  const recent = named.length > 0 ? await commitsSince(repository, baseline.time, named) : [];
  const unreviewed = [...recent.filter(({ id }) => !baseline.commits.includes(id)), ...baseline.dropped];
  return named.filter((id) => !unreviewed.some((it) => it.id === id)).slice(-MAX_COMMITS);
}
