import { refreshed, type Model } from "../../models/model";
import { needsModel } from "../../rules";
import type { Cache } from "../../storage/cache";
import type { CheckJob } from "../checks/check";
import { runChecks } from "../checks/checks";
import { Session } from "../requests/session";

/**
 * The window decides how a change is split, so a local server is asked for it before the review is planned. A review
 * that the cache answers must make no request, so that is tried first, with the window as last seen.
 */
export async function modelForReview(
  model: Model,
  cache: Cache,
  { selection, options, context }: Pick<CheckJob, "selection" | "options" | "context">,
): Promise<Model> {
  if (!model.refresh || model.unavailable !== undefined) {
    return model;
  }
  const checklist = { ...selection.checklist, rules: selection.checklist.rules.filter(needsModel) };
  let open = 0;
  await runChecks({
    selection: { ...selection, checklist },
    options,
    context,
    session: new Session({ ...model, unavailable: "Not asked yet." }, cache, { requestLimit: 0 }),
    report: ({ unchecked = [] }) => (open += unchecked.length),
  });
  return open > 0 ? refreshed(model, options.signal) : model;
}
