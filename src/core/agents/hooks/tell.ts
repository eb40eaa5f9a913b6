import { openProject, requireRepository } from "../../git/repository";
import { listScars } from "../../scars/list";
import { claim } from "../private-files";
import type { HookEvent } from "./event";
import type { HookRequest, Outcome } from "./hook";
import { scarMessage } from "./message";
import { scarsFor } from "./recipient";
import { scarMark, type Session } from "./session";

/** The scars in the files that were just edited, and those that the agent has not been told of in this turn. */
export async function tell(
  session: Session,
  event: HookEvent,
  { edited, untold }: { edited: string[]; untold: string[] },
  request: HookRequest,
): Promise<Outcome> {
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const open = await listScars(repository, [...edited, ...untold]);
  // Another agent's scars are marked too, or each later edit would come this slow way for them.
  const due = open.filter((scar) => claim(scarMark(session, "told", scar)) || edited.includes(scar.path));
  const scars = await scarsFor(session, due);
  const lead = "The user has left scars: review comments on this code. Deal with each before you go on.";
  return scars.length > 0 ? { message: scarMessage(lead, scars, session, event, request) } : {};
}
