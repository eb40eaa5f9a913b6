// Adds a review to the record of its change. A change is counted once, however often it is reviewed.
import { isDeepStrictEqual } from "node:util";
import { currentBranch } from "../../git/head";
import type { Repository } from "../../git/repository";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import type { Finding, ReviewResult, RuleOutcome } from "../result";
import { changeStore, pruneChangeRecords, recordKeyOf, type RuleRecord } from "./change-records";

const FINDINGS_KEPT = 10;

/** `base` is the revision that the change was compared with. A record that cannot be written costs no review. */
export async function recordReview(repository: Repository, result: ReviewResult, base?: string): Promise<void> {
  if (result.rules.length === 0) {
    return;
  }
  try {
    const store = changeStore(repository, await changeOf(repository, result, base));
    const before = store.read();
    const rules = withReview(before?.rules ?? {}, result);
    if (!isDeepStrictEqual(rules, before?.rules)) {
      store.write({ date: before?.date ?? new Date().toISOString().slice(0, 10), rules }, { fsync: false });
    }
    if (!before) {
      pruneChangeRecords(repository);
    }
  } catch {
    // As in an agent's sandbox, where the git directory is read-only.
  }
}

/** The same for all work on top of one commit, and for a branch's range as the branch grows. */
async function changeOf(repository: Repository, { source }: ReviewResult, base = ""): Promise<string> {
  const { root, parents } = repository;
  const parts =
    source.kind === "range"
      ? [base, source.range.replace(/^.*?\.{2,3}|[0-9a-f]{40,}/g, ""), await currentBranch(repository)]
      : [parents[0], source.kind === "files" || source.kind === "all"];
  return digest(root, parts).slice(0, 16);
}

function withReview(before: Record<string, RuleRecord>, result: ReviewResult): Record<string, RuleRecord> {
  const { source, usage } = result;
  const [found, dismissed] = [result.findings, result.dismissed].map((all) => groupBy(all, ({ rule }) => rule));
  const paths = new Set(result.files.map(({ path }) => path));

  function stateAfter(old: RuleRecord, { rule, outcome }: RuleOutcome): RuleRecord {
    const { state, findings = [], foundBy } = old;
    if (outcome === "failed") {
      return { state: "broken", findings: briefly(found?.get(rule) ?? []), foundBy: source.kind };
    }
    // A file that is not staged, or not named, is missing from the review and yet not fixed.
    const isSameView = foundBy === source.kind && source.kind !== "files";
    const sawThem = isSameView || findings.every(({ path }) => path !== undefined && paths.has(path));
    if (outcome === "not checked" || (state === "broken" && !sawThem)) {
      return old;
    }
    if (state === "broken") {
      const isDismissed = dismissed?.get(rule)?.some((it) => findings.some(({ path }) => path === it.path));
      return { state: isDismissed ? "dismissed" : "fixed" };
    }
    return { state: state === undefined || state === "not applicable" ? outcome : state };
  }

  const rules = { ...before };
  const written = result.rules.filter(({ rule }) => rule.kind !== "scar");
  // Two groups can hold the same rule. Then the broken one counts.
  for (const [key, outcomes] of groupBy(written, ({ rule }) => recordKeyOf(rule))) {
    const old = before[key] ?? {};
    const outcome = outcomes.reduce((chosen, it) => (it.outcome === "failed" ? it : chosen));
    const share = outcomes.reduce((sum, { costShare = 0 }) => sum + costShare, 0);
    const tokens = (old.tokens ?? 0) + Math.round(share * (usage.inputTokens + usage.outputTokens));
    const usd = (old.usd ?? 0) + share * (usage.usd ?? 0);
    rules[key] = { ...stateAfter(old, outcome), ...(tokens > 0 && { tokens }), ...(usd > 0 && { usd }) };
  }
  return rules;
}

function briefly(findings: Finding[]): RuleRecord["findings"] {
  return findings.slice(0, FINDINGS_KEPT).map(({ id, path }) => (path === undefined ? { id } : { id, path }));
}
