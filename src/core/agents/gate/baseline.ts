import { join, resolve } from "node:path";
import { readEdits, type Edit } from "../../edit-log/log";
import { requireRepository, type Repository } from "../../git/repository";
import { changedPaths, graft, newestCommitBefore, snapshot, withObjectsIn } from "../../git/snapshot";
import { loadSetup } from "../../setup/setup";
import { bytesOf, readDisk, writtenAt } from "../../storage/disk";
import { isOutside, pathFrom } from "../../system/files";
import { deleteState, sessionPath, recordedTime, type Session } from "../hooks/session";
import { settingsDigest } from "./guard-settings";
import { readBaseline, saveBaseline, type TurnBaseline } from "./state";

/** These are part of the snapshot even where git ignores them. */
const POLICY = [".kanzaki/rules.md", ".kanzaki/ignore", ".kanzaki/dismissals"];

export function gateRepository(session: Session, repository: Repository): Repository {
  return withObjectsIn(repository, sessionPath(session, "gate", "objects"));
}

export async function takeBaseline(session: Session, env: NodeJS.ProcessEnv): Promise<void> {
  const time = Date.now();
  const earlier = readBaseline(session);
  if (earlier?.isJudged) {
    deleteState(session, "gate");
  }
  const { project, customRules } = await loadSetup(session.root, { env });
  const repository = gateRepository(session, requireRepository(project));
  const tree = await snapshot(repository, policyPaths(session, customRules));
  const [head] = repository.parents;
  const settings = settingsDigest(session.root, env);
  const baseline: TurnBaseline = { time, tree, head, customRules, settings, isJudged: false };

  // The last turn was interrupted, so its edits were never reviewed. Keep them in this turn's change.
  if (earlier?.isJudged === false) {
    const { own } = editedSince(session, earlier);
    const byShell = (await changedPaths(repository, earlier.tree, tree)).filter((it) => mayBeFromShell(session, it));
    baseline.time = earlier.time;
    baseline.head = earlier.head;
    baseline.tree = await graft(repository, tree, earlier.tree, [...new Set([...own, ...byShell])]);
  }
  saveBaseline(session, baseline);
}

/** The turn's change, as two trees. Other agents' edits and pulled commits are in both, so they are not reviewed. */
export async function turnChange(session: Session, repository: Repository, baseline: TurnBaseline) {
  const { own, others } = editedSince(session, baseline);
  const policy = policyPaths(session, baseline.customRules);
  let after = await snapshot(repository, policy, baseline.tree);
  let changed = await changedPaths(repository, baseline.tree, after);
  if (changed.some((path) => /(^|\/)\.gitignore$/.test(path))) {
    after = await snapshot(repository, [...policy, ...own], baseline.tree);
    changed = await changedPaths(repository, baseline.tree, after);
  }

  const older = await newestCommitBefore(repository, baseline.time);
  const newer = older && older !== baseline.head ? new Set(await changedPaths(repository, older, after)) : undefined;
  const isOthers = (path: string) => {
    const last = others.get(path);
    return last !== undefined && (!mayBeFromShell(session, path) || isUnchangedSince(session, last));
  };
  const foreign = changed.filter((path) => !own.has(path) && (isOthers(path) || newer?.has(path) === false));
  return { before: await graft(repository, baseline.tree, after, foreign), after };
}

function policyPaths({ root }: Session, customRules: TurnBaseline["customRules"]): string[] {
  const custom = customRules ? [pathFrom(root, resolve(root, customRules.path))] : [];
  return [...POLICY, ...custom.filter((path) => !isOutside(path))];
}

/** The paths that this agent's edit tools touched, and the last edit of each path by any other agent. */
function editedSince({ gitDir, id }: Session, { time }: TurnBaseline) {
  const edits = readEdits(gitDir, time).reverse();
  return {
    own: new Set(edits.filter(({ session }) => session === id).map(({ path }) => path)),
    others: new Map(edits.filter(({ session }) => session !== id).map((edit) => [edit.path, edit])),
  };
}

/** Hooks do not see what a shell command wrote. Any file written before the last command ended may be its work. */
function mayBeFromShell(session: Session, path: string): boolean {
  return writtenAt(join(session.root, path)) <= recordedTime(session, "shell");
}

function isUnchangedSince({ root }: Session, { path, after }: Edit): boolean {
  return typeof after === "string"
    ? after !== "absent" || readDisk(root, path, 0).kind === "absent"
    : bytesOf(readDisk(root, path, after.length)).equals(after);
}
