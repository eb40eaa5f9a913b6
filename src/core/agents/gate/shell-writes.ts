// A file's time tells only of its last write. That is not enough where others write too: in a working tree that the
// agent only visits, or shares with another agent. There, the files are compared before and after each shell command.
import { join } from "node:path";
import { appendEdit, readEdits, type Edit } from "../../edit-log/log";
import { readBlobs } from "../../git/content/blobs";
import { diff } from "../../git/diff";
import type { Entry } from "../../git/entry";
import type { Repository } from "../../git/repository";
import { writtenAt } from "../../storage/disk";
import { withLock } from "../../storage/lock";
import { writeDisposable } from "../../storage/write";
import { readIfPresent, removeIfPresent } from "../../system/files";
import type { HookEvent } from "../hooks/event";
import { fileNameFor } from "../hooks/marks";
import { ACTIVE_MS, type Session } from "../hooks/session";
import { appendActivity, commandTimes, editsIn, fileTime, happeningNow, isWithin, readActivity } from "./activity";
import { openForGate, takeBaseline, uncopiedTest } from "./baseline";
import { gatePath } from "./folder";
import { baselineFromCommit, keepUnreviewed } from "./late-baseline";
import { lastActive, readPeers, type Peer } from "./peers";
import { readTurn, saveTurn, type Baseline, type Turn } from "./state";

/** The most files of one command that other agents are told of. */
const MAX_SHARED_FILES = 200;
/** The lines that such a command brings into the files may be another agent's. */
const RESTORES_WORK = /\bgit\b.*\b(merge|pull|rebase|switch|checkout|restore|stash|reset|cherry-pick)\b/;

export async function trackShellWrites(session: Session, event: HookEvent, roots: string[], env: NodeJS.ProcessEnv) {
  const turn = readTurn(session);
  const peers = readPeers(session).filter((peer) => Date.now() - lastActive(peer) < ACTIVE_MS);
  for (const root of new Set(roots)) {
    const neighbours = peers.filter((peer) => peer.turn.isOpen && peer.turn.roots.includes(root));
    const isShared = neighbours.length > 0 || !turn?.roots.includes(root);
    const repository = turn && isShared && (await openForGate(session, root, env));
    if (!repository) {
      continue;
    }
    const time = fileTime(session);
    const earlier = turn.baselines.find((it) => it.root === root) ?? (await addBaseline(session, turn, repository));
    const { tree } = await takeBaseline(repository, { time, customRules: turn.customRules, earlier });
    const note = gatePath(session, "work", `before-${fileNameFor(`${event.callId} ${root}`)}`);
    if (event.kind === "beforeTool") {
      writeDisposable(note, `${tree} ${time}`);
      continue;
    }

    const [before, start] = readIfPresent(note)?.toString().split(" ") ?? [];
    removeIfPresent(note);
    const wasUncopied = uncopiedTest(earlier);
    const written = (before ? await diff(repository.git, before, { tree }, []) : []).filter(
      ({ kind, path }) =>
        kind === "file" && !wasUncopied(path) && !peers.some((peer) => mayHaveWritten(peer, root, path, Number(start))),
    );
    const edits = written.map(({ path }) => ({ kind: "edit", root, path }) as const);
    appendActivity(session, happeningNow(session, edits));
    if (neighbours.length > 0 && !RESTORES_WORK.test(event.command ?? "")) {
      await tellPeers(neighbours, repository, event, written.slice(0, MAX_SHARED_FILES));
    }
  }
}

/** What other agents' shell commands wrote in a working tree during this session's turn. */
export function readOthersShellEdits(session: Session, root: string, since: number): Edit[] {
  return readEdits(logOwner(session, root), since);
}

/** These edits are in the edit log's format, but stay in the gate's folder. */
function logOwner(session: Session, root: string): string {
  return gatePath(session, "work", fileNameFor(root));
}

/** Copies a working tree when a command first names it. */
async function addBaseline(session: Session, turn: Turn, repository: Repository): Promise<Baseline> {
  const activity = readActivity(session);
  const time = Math.min(fileTime(session), ...turn.baselines.map((it) => it.time));
  const old = await baselineFromCommit(repository, turn, time, commandTimes(activity, time));
  const now = await takeBaseline(repository, { time, customRules: turn.customRules });
  const { baseline } = await keepUnreviewed(repository, old, now, activity);
  return withLock(gatePath(session, "turn.json"), () => {
    const latest = readTurn(session) ?? turn;
    const first = latest.baselines.find(({ root }) => root === baseline.root);
    saveTurn(session, { ...latest, baselines: first ? latest.baselines : [...latest.baselines, baseline] });
    return first ?? baseline;
  });
}

/** Whether another agent may have written the file since `start`. An edit that has begun may come at any moment. */
function mayHaveWritten({ turn, activity }: Peer, root: string, path: string, start: number): boolean {
  const edit = editsIn(activity, root, 0).findLast((it) => it.path === path);
  const isEdited = edit !== undefined && (edit.time >= start || edit.writtenAt !== undefined);
  const worksHere = turn.baselines.some((it) => it.root === root);
  return isEdited || (worksHere && isWithin(commandTimes(activity, start), writtenAt(join(root, path))));
}

async function tellPeers(peers: Peer[], repository: Repository, event: HookEvent, entries: Entry[]): Promise<void> {
  const { root } = repository;
  const { agent, session, tool } = event;
  const ids = entries.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const blobs = await readBlobs({ root, repository }, ids);
  for (const peer of peers) {
    for (const { path, before = "", after = "" } of entries) {
      const contents = { before: blobs.get(before) ?? "absent", after: blobs.get(after) ?? "absent" } as const;
      appendEdit(logOwner(peer.session, root), { time: Date.now(), agent, session, tool, path, ...contents });
    }
  }
}
