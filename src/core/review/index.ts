// What the rest of Kanzaki may import. Whoever only shows a result imports `result.ts`, which loads no engine.
export type { ReviewOptions } from "./options";
export { review, reviewSelection } from "./review";

export { skipsOnDisk } from "./select/classify";
export { explainPath, type Explanation } from "./select/explain-path";
export { hasRules, hasStagedRules } from "./select/has-rules";
export { checklistAbove, loadAllRules } from "./select/load-rules";
export { policyOfCheckout } from "./select/policy";
export { readReferences } from "./select/references";
export { maskedLines, type SelectedFile } from "./select/selected-file";
export { skipByName } from "./select/skip";

export { contextAroundLine } from "./context/around-line";
export { excerptTokens, renderExcerpts, type Excerpt } from "./context/excerpt";
export { LOOKUP_ROUNDS, LOOKUPS_KEY, lookupShape, type Lookup } from "./context/lookups";

export { openCache } from "./requests/open-cache";
export { describeRule } from "./requests/prompt";

export { anchorsShape, isSameLine } from "./findings/anchors";
export { findPlace } from "./findings/find-place";
export { fingerprintOf } from "./findings/finding";

export { changeAround } from "./dismissals/change-around";
export { applyDismissals, dismissalsOnDisk, restoreFinding, withOutcomes } from "./dismissals/apply";
export {
  dismiss,
  dismissibleOf,
  fingerprint,
  stageDismissal,
  type Dismissal,
  type Dismissible,
} from "./dismissals/dismissals";
export { findById } from "./dismissals/find-by-id";
export { pruneDismissals } from "./dismissals/prune";
export { recallFinding, recallRelapses } from "./dismissals/recent-findings";

export { ruleStatistics, type RuleStatistics, type Statistics } from "./statistics/rule-statistics";

export { bufferMatcher, type BufferMatcher } from "./run/buffer-matcher";
export { fingerprintChange, type ChangeFingerprint } from "./run/change-fingerprint";
export { Delegation, type DelegationStep } from "./run/delegation";
export { DEFAULT_ASK_ABOVE_TOKENS, reviewJob, type Estimate, type JobContext, type JobOptions } from "./run/job";
export { preview, type Preview } from "./run/preview";
export { probeModel } from "./run/probe-model";
