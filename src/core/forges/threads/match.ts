// Which of a review's findings are those that were posted before. With no cache, a model words a finding anew and
// may place it a line away, so words never count.
import { isSameLine } from "../../review";
import type { Finding, ReviewResult } from "../../review/result";
import { needsModel } from "../../rules";
import type { Thread } from "../clients/forge";
import { NEAR, type Diff } from "./diff";
import type { Posted, Sighting } from "./marker";
import type { Waiver } from "./waivers";

/** A posted finding, with what the pull request says of it now. */
export interface Earlier {
  posted: Posted;
  thread?: Thread;
  waiver?: Waiver;
  sighting?: Sighting;
  /** Where its line is now, if it is still there. */
  line?: number;
}

export interface Match {
  earlier: Earlier;
  /** The finding is about the same code, so a waiver holds. Otherwise it only takes over the thread. */
  isSameCode: boolean;
}

interface Pair extends Earlier {
  finding: Finding;
  /** The digests of the lines around the finding. */
  nearby: string[];
}

export function isSameRule(one: Posted["rule"], other: Posted["rule"]): boolean {
  return one.text === other.text && one.folder === other.folder;
}

export function isAboutWholeChange({ rule, path }: Posted, { rules }: ReviewResult): boolean {
  return path === undefined || rules.some((it) => isSameRule(it.rule, rule) && it.reach === "change");
}

/** Pairs them one to one, from the surest sign to the weakest. */
export function matchFindings(all: Earlier[], result: ReviewResult, diff: Diff): Map<Finding, Match> {
  const hasSameRule = ({ posted, finding }: Pair) => isSameRule(posted.rule, finding.rule);
  const isInSameFile = (it: Pair) => hasSameRule(it) && it.posted.path === it.finding.path;
  const isOnSameLine = ({ posted, finding }: Pair) =>
    posted.place === finding.place || isSameLine(posted.anchors, finding.anchors);
  const isPlacedNear = (it: Pair) => isInSameFile(it) && needsModel(it.posted.rule) && distanceOf(it) <= NEAR;
  /** The model read the same as before, and found the same rule broken. A hunt can find two defects in one text. */
  const isSameVerdict = (it: Pair) =>
    it.posted.rule.kind === "checklist" &&
    (isAboutWholeChange(it.posted, result)
      ? hasSameRule(it) && it.sighting?.change === diff.digest
      : isInSameFile(it) && it.sighting?.file === diff.digestOf(it.posted.path));
  const hasNoLine = ({ posted, finding }: Pair) => posted.line === undefined || finding.line === undefined;
  const isRuleGone = ({ posted }: Pair) => !result.rules.some(({ rule }) => isSameRule(rule, posted.rule));

  const sameCode: ((pair: Pair) => boolean)[] = [
    (it) => isInSameFile(it) && it.posted.place === it.finding.place,
    (it) => isInSameFile(it) && isOnSameLine(it),
    // Its file was renamed.
    (it) => hasSameRule(it) && !diff.has(it.posted.path) && isOnSameLine(it),
    // A line that was written since is new code, however near it is.
    (it) => isPlacedNear(it) && it.posted.nearby.includes(it.nearby[NEAR] ?? ""),
    (it) => isSameVerdict(it) && (hasNoLine(it) || isAboutWholeChange(it.posted, result)),
  ];
  const sameThread: typeof sameCode = [
    isPlacedNear,
    // Its line was edited, and still breaks the rule.
    (it) => isInSameFile(it) && it.line === undefined && sharedNeighbours(it) >= 2 * NEAR - 1,
    isSameVerdict,
    (it) => isInSameFile(it) && it.posted.line === undefined && it.finding.line === undefined,
    // Its rule was reworded.
    (it) =>
      it.posted.path === it.finding.path &&
      isOnSameLine(it) &&
      it.posted.rule.kind === it.finding.rule.kind &&
      isRuleGone(it),
  ];

  const matches = new Map<Finding, Match>();
  const free = new Set(all);
  const nearbyOf = new Map([...result.findings, ...result.dismissed].map((it) => [it, diff.nearby(it.path, it.line)]));
  for (const test of [...sameCode, ...sameThread]) {
    const isSameCode = sameCode.includes(test);
    const candidates = [...free].filter(({ posted, waiver }) => isSameCode || (!waiver && posted.state !== "gone"));
    const pairs = [...nearbyOf].flatMap(([finding, nearby]) =>
      matches.has(finding)
        ? []
        : candidates.flatMap((earlier) => {
            const pair = { ...earlier, earlier, finding, nearby };
            return test(pair) ? pair : [];
          }),
    );
    for (const { earlier, finding } of pairs.sort(bestFirst)) {
      if (!matches.has(finding) && free.delete(earlier)) {
        matches.set(finding, { earlier, isSameCode });
      }
    }
  }
  return matches;
}

function distanceOf({ line, finding }: Pair): number {
  return line === undefined || finding.line === undefined ? Number.MAX_SAFE_INTEGER : Math.abs(line - finding.line);
}

function sharedNeighbours({ posted, nearby }: Pair): number {
  return nearby.filter((text, index) => index !== NEAR && text === posted.nearby[index]).length;
}

/** Between two that are as near, the finding stays open. */
function bestFirst(a: Pair, b: Pair): number {
  const rank = ({ waiver, posted }: Pair) => Number(waiver !== undefined) + 2 * Number(posted.state === "gone");
  return distanceOf(a) - distanceOf(b) || rank(a) - rank(b);
}
