// What becomes of each finding, given what was posted before. It writes nothing.
import { isDeepStrictEqual } from "node:util";
import { withOutcomes } from "../../review";
import type { Finding, ReviewResult } from "../../review/result";
import { BUG_RULE, needsModel } from "../../rules";
import type { Thread } from "../clients/forge";
import type { Diff } from "./diff";
import type { Posted, Sighting } from "./marker";
import { isAboutWholeChange, isSameRule, matchFindings, type Earlier, type Match } from "./match";
import type { Waiver } from "./waivers";

/** A finding on the pull request, as it should stand after this run. */
export interface Tracked {
  posted: Posted;
  /** As it stands on the forge. Absent for a new finding. */
  before?: Posted;
  thread?: Thread;
  sighting?: Sighting;
  /** Absent once its rule is gone. */
  finding?: Finding;
  /** It is one of the result's findings, or of its dismissed ones. */
  isCounted: boolean;
}

export interface Run {
  result: ReviewResult;
  diff: Diff;
  /** The digest of all that was reviewed, and of how. */
  review: string;
  /** Waivers that name an id. */
  waivers: Waiver[];
}

export function reconcile(all: Earlier[], run: Run): Tracked[] {
  const { result, diff } = run;
  const matches = matchFindings(all, result, diff);
  const matched = new Set([...matches.values()].map(({ earlier }) => earlier));
  return [
    ...[...result.findings, ...result.dismissed].map((finding) => reported(finding, matches.get(finding), run)),
    ...all.filter((earlier) => !matched.has(earlier)).map((earlier) => unreported(earlier, run)),
  ];
}

/** The review's result, with the pull request's waivers and the findings that still stand. */
export function resultOf(result: ReviewResult, tracked: Tracked[]): ReviewResult {
  const counted = tracked.flatMap(({ finding, isCounted }) => (isCounted && finding ? finding : []));
  // Not by the model's words or by the forge's order, so that a rerun gives the same text.
  const keyOf = ({ path = "", line = 0, id, reason }: Finding) => `${path}\0${String(line).padStart(9)}${id}${reason}`;
  counted.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  return withOutcomes(result, {
    findings: counted.filter((it) => it.dismissalReason === undefined),
    dismissed: counted.filter((it) => it.dismissalReason !== undefined),
  });
}

function reported(fresh: Finding, match: Match | undefined, { diff, review, waivers }: Run): Tracked {
  const { earlier, isSameCode = false } = match ?? {};
  // While the code around it is the same, a finding keeps its first words, id and line.
  const isKept =
    earlier !== undefined &&
    isSameCode &&
    earlier.posted.rule.severity === fresh.rule.severity &&
    (earlier.posted.id === fresh.id || isUntouched(earlier, diff)) &&
    (earlier.posted.line === undefined || hasSameNeighbours(earlier, diff));
  const finding = isKept ? { ...(earlier.posted.id === fresh.id && fresh), ...findingOf(earlier, fresh.rule) } : fresh;
  const formerIds = earlier && isSameCode ? [...new Set([earlier.posted.id, ...earlier.posted.formerIds])] : [];
  const posted = isKept ? earlier.posted : postedOf(fresh, formerIds, diff);

  const waiver = earlier?.waiver ?? waivers.find(({ id }) => id === fresh.id);
  const state = fresh.dismissalReason !== undefined ? "dismissed" : waiver ? "waived" : "open";
  return {
    posted: { ...posted, state },
    before: earlier?.posted,
    thread: earlier?.thread,
    sighting: { review, change: diff.digest, file: diff.digestOf(finding.path) },
    finding: { ...finding, dismissalReason: fresh.dismissalReason ?? reasonOf(waiver) },
    isCounted: true,
  };
}

/** Silence is no proof of a fix: the rule may not have been checked, and a model does not repeat itself exactly. */
function unreported(earlier: Earlier, { result, diff, review }: Run): Tracked {
  const { posted, thread, waiver, sighting } = earlier;
  const outcome = result.rules.find(({ rule }) => isSameRule(rule, posted.rule));
  // A run without --bugs has not looked.
  const isNotAsked = !outcome && isSameRule(BUG_RULE, posted.rule) && diff.has(posted.path);
  const rule = outcome?.rule ?? (isNotAsked ? BUG_RULE : undefined);
  const become = (state: Posted["state"], isCounted = false): Tracked => ({
    posted: { ...posted, state },
    before: posted,
    thread,
    sighting,
    finding: rule && {
      ...findingOf(earlier, rule),
      dismissalReason: state === "waived" ? reasonOf(waiver) : undefined,
    },
    isCounted,
  });
  if (posted.state === "gone" || !rule) {
    return become("gone");
  }

  const isWhole = isAboutWholeChange(posted, result);
  const isUnchecked =
    isNotAsked ||
    outcome?.unchecked.some(({ paths }) => isWhole || paths.length === 0 || paths.includes(posted.path ?? ""));
  // The same review cannot take a finding back, or running the job again would be a way to pass.
  const stands = sighting?.review === review;
  if (!stands && !isUnchecked && isFixed(earlier, result, diff)) {
    return become("gone");
  }
  if (posted.state === "dismissed") {
    return become("dismissed");
  }
  if (waiver) {
    return become("waived", !isUnchecked || stands);
  }
  return stands || isUnchecked
    ? become(posted.state === "waived" ? "open" : posted.state, stands)
    : become("unconfirmed");
}

/** For a finding whose rule was checked, and which was not reported. */
function isFixed({ posted, line, sighting }: Earlier, result: ReviewResult, diff: Diff): boolean {
  const { rule, path, evidence = [] } = posted;
  const outcome = result.rules.find((it) => isSameRule(it.rule, rule))?.outcome;
  if (!needsModel(rule) || outcome === "not applicable") {
    return true;
  }
  if (isAboutWholeChange(posted, result) && sighting && sighting.change !== diff.digest) {
    return true;
  }
  const file = result.files.find((it) => it.path === path);
  if (path !== undefined && (!file || file.skip)) {
    return sighting?.file !== diff.digestOf(path) || !file || file.skip !== "secret";
  }
  const isEdited = posted.line === undefined ? sighting && sighting.file !== diff.digestOf(path) : line === undefined;
  return isEdited === true || evidence.some((it) => diff.hasLost(it));
}

function isUntouched({ posted, line, sighting }: Earlier, diff: Diff): boolean {
  return line !== undefined || (posted.line === undefined && sighting?.change === diff.digest);
}

function hasSameNeighbours({ posted, line }: Earlier, diff: Diff): boolean {
  return line !== undefined && isDeepStrictEqual(diff.nearby(posted.path, line), posted.nearby);
}

function reasonOf(waiver: Waiver | undefined): string | undefined {
  return waiver && `${waiver.reason} (waived by ${waiver.by})`;
}

function postedOf(finding: Finding, formerIds: string[], diff: Diff): Posted {
  const { id, reason, path, line, quote, removed, defect, evidence, place, anchors } = finding;
  const { text, folder, kind, severity } = finding.rule;
  return {
    ...{ id, reason, path, line, quote, removed, defect, evidence, place, anchors },
    rule: { text, folder, kind, severity },
    formerIds: formerIds.filter((it) => it !== id),
    nearby: diff.nearby(path, line),
    state: "open",
  };
}

export function findingOf({ posted, line }: Earlier, rule: Finding["rule"]): Finding {
  const { id, reason, path, quote, removed, defect, evidence, place, anchors } = posted;
  return { id, rule, reason, path, line: line ?? posted.line, quote, removed, defect, evidence, place, anchors };
}
