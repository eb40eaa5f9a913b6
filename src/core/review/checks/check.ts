import type { Rule } from "../../rules";
import type { Progress } from "../findings/collect";
import type { ReviewOptions } from "../options";
import type { Session } from "../requests/session";
import type { Selection } from "../select/select";

/** One way to judge a change. A new kind is a folder here, a row in `checks.ts`, and a value of `Rule["kind"]`. */
export interface Check {
  kind: Rule["kind"];
  /** Judges `rules`, which are those of its kind. It is called even when there are none. */
  run(rules: Rule[], job: CheckJob): Promise<void> | void;
}

export interface CheckJob {
  selection: Selection;
  options: ReviewOptions;
  /** The model and the cache. */
  session: Session;
  /** To be called with each part of the outcome as soon as it is known. */
  report: (progress: Progress) => void;
}
