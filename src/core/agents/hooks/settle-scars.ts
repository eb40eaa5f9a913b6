import { t } from "@vscode/l10n";
import { listPaths } from "../../git/list";
import { openProject, requireRepository, type Repository } from "../../git/repository";
import { searchTracked } from "../../git/search";
import { attributeScars, listScars, type Scar } from "../../scars";
import { formatScar, MARKER_PATTERN } from "../../scars/marker";
import { mayBeOpen, readRecords, type ScarRecord } from "../../scars/records";
import { printable } from "../../text/printable";
import { listBriefly } from "../gate/list-briefly";
import type { HookEvent } from "./event";
import { markOnce } from "./marks";
import type { HookRequest, HookResult } from "./request";
import { deleteState, isActive, markPath, otherSessions, type Session } from "./session";
import { scarKeysIn, toolCallOf, unfinishedCalls, type ToolCall } from "./tool-calls";

const MAX_UNTRACKED_AT_PROMPT = 5000;

interface Scope {
  /** The files to list. Without them, the whole working tree is searched. */
  paths?: string[];
  /** The files that the call which has just ended names. */
  named?: string[];
}

export interface SettledScars {
  session: Session;
  event: HookEvent;
  request: HookRequest;
  repository: Repository;
  open: Scar[];
  result: HookResult;
}

/** Lists the scars, and decides who wrote or closed each since the last hook: an agent, if a tool call can have done it. */
export async function settleScars(
  session: Session,
  event: HookEvent,
  request: HookRequest,
  { paths: given, named = [] }: Scope = {},
): Promise<SettledScars> {
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const paths = event.kind === "prompt" ? await pathsAtPrompt(repository) : given;
  let open = await listScars(repository, paths);

  const calls = callsToBlame(session, event);
  const wasListedBefore = unfinishedCalls(session).has(event.callId);
  const wrote = (record: ScarRecord) =>
    (record.author === "unconfirmed" && wasListedBefore && named.includes(record.path)) ||
    calls.some((call) => hasWritten(call, record));
  // Only an agent answers during a turn, even if no hook has seen its command.
  const closer = ({ hasVanished, answer }: ScarRecord) =>
    calls.find(({ resolvesScars }) => hasVanished ?? resolvesScars)?.session ??
    (answer !== undefined && event.kind !== "prompt" ? session : undefined);
  const changed = await attributeScars(repository, {
    wrote,
    closed: (record) => closer(record) !== undefined,
    resolvedUnnamed: calls.some((call) => call.resolvesUnnamed),
  });
  for (const record of changed.filter(({ resolvedBy }) => resolvedBy === "agent")) {
    markOnce(markPath(closer(record) ?? session, "closed", record.id));
  }
  if (event.kind === "prompt" || event.kind === "stop") {
    deleteState(session, "calls");
  }

  // A comment that is missing from its file may have moved to another.
  const mayHaveMoved = paths && open.some(({ isErased }) => isErased);
  if (mayHaveMoved || changed.length > 0) {
    open = await listScars(repository, mayHaveMoved ? undefined : paths && [...paths, ...changed.map((it) => it.path)]);
  }
  const agents = open.filter(({ id, origin }) => origin === "agent" && changed.some((record) => record.id === id));
  const notice = t`The agent wrote scars, which do not count as yours (${agents.length}): ${listLocations(agents)}`;
  return { session, event, request, repository, open, result: agents.length > 0 ? { notice } : {} };
}

export function listLocations(scars: Pick<Scar, "path" | "line">[]): string {
  return listBriefly(scars.map(({ path, line }) => `${printable(path)}:${line}`));
}

/** The user waits for this hook, and searching a great many untracked files takes long. Later hooks still do that. */
async function pathsAtPrompt(repository: Repository): Promise<string[] | undefined> {
  if ((await listPaths(repository, "untracked")).length <= MAX_UNTRACKED_AT_PROMPT) {
    return undefined;
  }
  const recorded = readRecords(repository.gitDir).filter(mayBeOpen);
  return [...(await searchTracked(repository, MARKER_PATTERN)), ...recorded.map(({ path }) => path)];
}

/** The call that has just ended, and those of any agent here that are running, have failed or were interrupted. */
function callsToBlame(session: Session, event: HookEvent): (ToolCall & { session: Session })[] {
  const own = unfinishedCalls(session);
  const hasEnded = event.kind === "afterTool" || event.kind === "toolFailed";
  const ended = hasEnded ? [own.get(event.callId) ?? toolCallOf(event)] : [];
  own.delete(event.callId);
  const others = otherSessions(session).filter(isActive);
  return [
    ...[...ended, ...own.values()].map((call) => ({ ...call, session })),
    ...others.flatMap((other) => [...unfinishedCalls(other).values()].map((call) => ({ ...call, session: other }))),
  ];
}

function hasWritten({ typed, addsScars, startedAt = Infinity }: ToolCall, record: ScarRecord): boolean {
  return record.author === "unconfirmed"
    ? scarKeysIn(formatScar(record)).some((key) => typed.includes(key))
    : addsScars && !record.isDelivered && Date.parse(record.createdAt) > startedAt;
}
