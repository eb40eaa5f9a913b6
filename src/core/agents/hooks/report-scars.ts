import { existsSync } from "node:fs";
import { openProject, requireRepository } from "../../git/repository";
import { restoreErasedScars, listScars } from "../../scars";
import type { HookEvent } from "./event";
import { markOnce } from "./marks";
import { scarMessage } from "./message";
import { scarsFor } from "./recipient";
import type { HookRequest, HookResult } from "./request";
import { scarMark, type Session } from "./session";

interface FilesToCheck {
  /** The files that were just edited, and may have scars. */
  edited: string[];
  /** Files with a scar that the agent has not been told of in this turn. */
  unreported: string[];
  /** The earlier content of edited files that may have had a scar. */
  overwritten: { path: string; before: Buffer }[];
}

export async function reportScars(
  session: Session,
  event: HookEvent,
  files: FilesToCheck,
  request: HookRequest,
): Promise<HookResult> {
  const { edited, unreported, overwritten } = files;
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const list = () => listScars(repository, [...edited, ...unreported, ...overwritten.map(({ path }) => path)]);
  let open = await list();
  for (const file of overwritten) {
    if (await restoreErasedScars(repository, file, open, (record) => existsSync(scarMark(session, "told", record)))) {
      open = await list();
    }
  }

  // Other agents' scars are marked too. Otherwise every later edit would load and parse them again.
  const due = open.filter((scar) => markOnce(scarMark(session, "told", scar)) || edited.includes(scar.path));
  const scars = await scarsFor(session, due);
  const lead = "The user has left scars: review comments on this code. Deal with each before you go on.";
  return scars.length > 0 ? { message: scarMessage(lead, scars, session, event, request) } : {};
}
