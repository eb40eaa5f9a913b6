import type { Rule } from "../../rules";
import type { Context } from "../context/context";
import type { FileContext } from "../context/supply";
import type { Progress } from "../findings/collect";
import type { Finding } from "../findings/finding";
import type { ReviewOptions } from "../options";
import type { Session } from "../requests/session";
import type { Selection } from "../select/select";
import type { SelectedFile } from "../select/selected-file";

/** One way to judge a change. A new kind is a folder here, and a row in `checks.ts`. */
export interface Check {
  /** Judges `rules`, which are those of its kind. It is called even when there are none. */
  run(rules: Rule[], job: CheckJob): Promise<void> | void;
  /** What a rule finds in one file, for a check that can tell at once. The editor calls it as the user types. */
  findIn?(rule: Rule, file: SelectedFile): Finding[];
}

export interface CheckJob {
  selection: Selection;
  options: ReviewOptions;
  /** The model and the cache. */
  session: Session;
  context: Context;
  /** To be called with each part of the outcome as soon as it is known. */
  report: (progress: Progress) => void;
}

/** The code around each changed file. With nothing to ask, or no model, it is not looked for. */
export async function contextsFor(rules: Rule[], { context, options }: CheckJob): Promise<Map<string, FileContext>> {
  return rules.length > 0 && options.model ? context.supply() : new Map();
}
