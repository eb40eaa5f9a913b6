import { existsSync } from "node:fs";
import { openProject, requireRepository } from "../../git/repository";
import { keepErased } from "../../scars/erased";
import { listScars } from "../../scars/list";
import { claim } from "./marks";
import type { HookEvent } from "./event";
import type { HookRequest, Outcome } from "./request";
import { scarMessage } from "./message";
import { scarsFor } from "./recipient";
import { scarMark, type Session } from "./session";

interface News {
  /** The files that were just edited, and may have scars. */
  edited: string[];
  /** Files with a scar that the agent has not been told of in this turn. */
  untold: string[];
  /** What edited files held before, where that may have been a scar. */
  overwritten: { path: string; before: Buffer }[];
}

export async function tell(session: Session, event: HookEvent, news: News, request: HookRequest): Promise<Outcome> {
  const { edited, untold, overwritten } = news;
  await request.beforeParsing?.();
  const repository = requireRepository(await openProject(session.root, { env: request.env }));
  const list = () => listScars(repository, [...edited, ...untold, ...overwritten.map(({ path }) => path)]);
  let open = await list();
  for (const file of overwritten) {
    if (await keepErased(repository, file, open, (record) => existsSync(scarMark(session, "told", record)))) {
      open = await list();
    }
  }

  // Another agent's scars are marked too, or each later edit would come this slow way for them.
  const due = open.filter((scar) => claim(scarMark(session, "told", scar)) || edited.includes(scar.path));
  const scars = await scarsFor(session, due);
  const lead = "The user has left scars: review comments on this code. Deal with each before you go on.";
  return scars.length > 0 ? { message: scarMessage(lead, scars, session, event, request) } : {};
}
