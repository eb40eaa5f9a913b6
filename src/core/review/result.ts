import type { Source } from "../git/change";
import type { Entry } from "../git/entry";
import type { Unstaged } from "../git/staging";
import type { Usage } from "../models/asker";
import type { Rule, Reach } from "../rules";
import type { ListedExcerpt } from "./context/excerpt";
import type { Finding, Overturned } from "./findings/finding";
import type { SkipReason } from "./select/skip-reasons";

export type { Evidence, Finding } from "./findings/finding";
export { followFindings, type FindingPlace, type FindingPosition } from "./findings/follow";
export { SKIP_REASONS } from "./select/skip-reasons";

/** What every output renders. */
export interface ReviewResult {
  root: string;
  source: Source;
  /** The options that a second review needs too, to judge the same way and to send no more. */
  given?: { intent?: string; changedFilesOnly?: boolean };
  /** A merge is being committed, so only what differs from every parent counts. */
  isMerge: boolean;
  /** The model's name, if there was one. */
  model: string | undefined;
  rules: RuleOutcome[];
  files: FileOutcome[];
  /** By path and line. */
  findings: Finding[];
  /** What the bug hunt found that is true but small. These are not counted, and break no rule. */
  minor: Finding[];
  dismissed: Finding[];
  overturned: Overturned[];
  notices: string[];
  /** The rules files, ignore lists and dismissals that a staged review relied on, and that its commit would lack. */
  unstaged?: Unstaged;
  /** The unchanged files that were read for `@state(...)`. */
  consulted: string[];
  /** The excerpts that the model read beside the change. */
  context: ListedExcerpt[];
  /** The reviewed lines of each file with a finding, so that a host can follow them into an edited copy. */
  reviewedLines: Map<string, string[]>;
  usage: Usage & { cacheHits: number; seconds: number };
}

export interface RuleOutcome {
  rule: Rule;
  outcome: "passed" | "failed" | "not applicable" | "not checked";
  /** Set for the rules that were put to the model. */
  reach?: Reach;
  /** The files that were sent to the model for it. Absent when the cache had every answer. */
  sent?: string[];
  /** Its part of the review's tokens and price, from 0 to 1. Absent when nothing was sent for it. */
  costShare?: number;
  /** Why it was not checked, and on which files. A failed rule can have these too. */
  unchecked: { reason: string; paths: string[] }[];
}

export interface FileOutcome {
  path: string;
  status: Entry["status"];
  /** Absent when it was reviewed. */
  skip?: SkipReason;
  /** Whether some rule that applies to it was not checked. */
  incomplete: boolean;
}

/** Only error rules decide. A broken one outweighs an unchecked one. So does a pass that a clone could not repeat. */
export function conclusionOf({ rules, unstaged }: ReviewResult): "passed" | "failed" | "incomplete" {
  const outcomes = rules.filter(({ rule }) => rule.severity === "error").map(({ outcome }) => outcome);
  return unstaged || outcomes.includes("failed")
    ? "failed"
    : outcomes.includes("not checked")
      ? "incomplete"
      : "passed";
}
