// At a prompt, all that is on disk counts as the user's, except for what an agent wrote and no review has read.
import { mkdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { commonDirOf, findCheckout } from "../../git/checkout";
import { loadSetup } from "../../setup/setup";
import { withLock } from "../../storage/lock";
import { realPath } from "../../system/files";
import { removeTree } from "../../system/remove-tree";
import { maskSecrets } from "../../text/mask-secrets";
import type { HookEvent } from "../hooks/event";
import type { HookResult } from "../hooks/request";
import type { Session } from "../hooks/session";
import { appendActivity, fileTime, readActivity } from "./activity";
import { noteAncestors } from "./agent-process";
import { openForGate, takeBaseline } from "./baseline";
import { gatePath } from "./folder";
import { settingsDigest } from "./guard-settings";
import { keepUnreviewed } from "./late-baseline";
import { listBriefly } from "./list-briefly";
import { isGone, prunePeers, readPeers } from "./peers";
import { rootsNamedIn } from "./record";
import { closedAt, discardWork, hasUnreviewedWork, readTurn, saveTurn, type Turn } from "./state";

/** Each working tree adds to the time that a prompt waits. */
const MAX_OTHER_ROOTS = 4;
const MAX_PROMPTS = 3;
const MAX_PROMPT_LENGTH = 3000;
const MAX_TIMES = 20;

/** Copilot runs two sets of hooks, so one prompt can come twice at once. */
export function openTurn(session: Session, event: HookEvent, env: NodeJS.ProcessEnv): Promise<HookResult> {
  return withLock(gatePath(session, "turn.json"), () => open(session, event, env));
}

async function open(session: Session, event: HookEvent, env: NodeJS.ProcessEnv): Promise<HookResult> {
  const last = readTurn(session);
  const roots = workingRoots(event);
  const mayHaveMissedWrites = last?.isOpen === true || last?.isBusy === true;
  const own = last && (mayHaveMissedWrites || hasUnreviewedWork(session, last)) ? [last] : [];
  if (own.length === 0) {
    removeTree(gatePath(session, "work"));
  }
  mkdirSync(gatePath(session, "work"), { recursive: true, mode: 0o700 });
  const adopted = await adoptAbandonedWork(session, roots);
  const unreviewed = [...adopted, ...own];

  const time = fileTime(session);
  const [{ customRules }] = await Promise.all([loadSetup(session.root, { env }), noteAncestors(session)]);
  const earlier = unreviewed.flatMap(({ baselines }) => baselines).sort((a, b) => a.time - b.time);
  const used = [...(last?.baselines ?? []).map(({ root }) => root), ...rootsNamedIn(session, event.prompt, event.cwd)];
  const others = [...new Set(used)].filter((root) => !roots.includes(root)).slice(-MAX_OTHER_ROOTS);
  // Unreviewed work may lie in a working tree that has no baseline. A new one would hide it, so the stop works it out.
  const wanted = earlier.length > 0 ? earlier.map(({ root }) => root) : [...roots, ...others];
  const taken = await Promise.all(
    [...new Set(wanted)].map(async (root) => {
      const repository = await openForGate(session, root, env);
      if (!repository) {
        return [];
      }
      const old = earlier.find((it) => it.root === root);
      const now = await takeBaseline(repository, { time, customRules, earlier: old });
      const dropped = last?.baselines.find((it) => it.root === root)?.dropped ?? [];
      return old
        ? keepUnreviewed(repository, old, now, readActivity(session))
        : { baseline: { ...now, dropped }, accepted: [] };
    }),
  );

  const prompt = maskSecrets(event.prompt).slice(0, MAX_PROMPT_LENGTH);
  const prompts = new Set([...adopted.flatMap((turn) => turn.prompts), ...(last?.prompts ?? []), prompt]);
  const doubtful = (mayHaveMissedWrites || adopted.length > 0 ? taken.flat() : []).flatMap(({ baseline, accepted }) =>
    accepted.map((path) => (baseline.root === roots[0] ? path : join(baseline.root, path))),
  );
  const notice = t`These count as your edits and were not reviewed, but an interrupted turn or a background command may have written them: ${listBriefly(doubtful)}`;
  saveTurn(session, {
    isOpen: true,
    times: [...(last ? closedAt(last, time).times : []), { start: time }].slice(-MAX_TIMES),
    roots,
    baselines: taken.flat().map(({ baseline }) => baseline),
    sessions: [...new Set([session.id, ...unreviewed.flatMap((turn) => turn.sessions)])],
    prompts: [...prompts].slice(-MAX_PROMPTS),
    customRules,
    settings: settingsDigest(session.root, env),
    objections: {},
    notices: [...(last?.notices ?? []), ...(doubtful.length > 0 ? [notice] : [])],
    report: last?.report,
  });
  prunePeers(session);
  return { message: last?.warnings };
}

/** One for each repository. An agent that has moved into a worktree runs there, and not where it was started. */
function workingRoots({ folders }: HookEvent): string[] {
  const checkouts = folders.flatMap((folder) => findCheckout(realPath(folder)) ?? []);
  return [...new Map(checkouts.map(({ root, gitDir }) => [commonDirOf(gitDir), root])).values()];
}

/** Takes over the unreviewed work of sessions that ran here and are gone. */
async function adoptAbandonedWork(session: Session, roots: string[]): Promise<Turn[]> {
  const adopted: Turn[] = [];
  for (const peer of readPeers(session)) {
    const { session: other, turn, activity } = peer;
    if (turn.roots.some((root) => roots.includes(root)) && hasUnreviewedWork(other, turn) && (await isGone(peer))) {
      await cp(gatePath(other, "work", "objects"), gatePath(session, "work", "objects"), {
        recursive: true,
        force: false,
      });
      appendActivity(session, activity);
      discardWork(other, turn);
      adopted.push(turn);
    }
  }
  return adopted;
}
