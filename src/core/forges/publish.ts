// Brings a pull request's summary and threads in line with a review.
import { resolve } from "node:path";
import { pathFrom } from "../system/files";
import { addUsage } from "../models/asker";
import type { ReviewOptions } from "../review";
import type { ReviewResult } from "../review/result";
import { digest } from "../system/digest";
import { resolveTree } from "../git/change";
import { requireRepository } from "../git/repository";
import type { Forge } from "./clients/forge";
import { explain, type OpenPullRequest } from "./open-pull-request";
import { Diff } from "./threads/diff";
import { Fixes } from "./threads/fixes";
import { readPosted } from "./threads/read-posted";
import { reconcile, resultOf, type Tracked } from "./threads/reconcile";
import { footerText, refusalText, summaryText } from "./threads/text";
import { readWaivers } from "./threads/waivers";
import { Writer } from "./threads/writer";

export interface Published {
  /** With the pull request's waivers, and the earlier findings that still stand. */
  result: ReviewResult;
  /** What could not be published, and why. */
  problems: string[];
  /** What was written, in a sentence. */
  report?: string;
}

/** Never rejects: whatever the forge does, there is a result to print. */
export async function publish(pull: OpenPullRequest, reviewed: ReviewResult, suggests: boolean): Promise<Published> {
  const { forge, head, options } = pull;
  if (typeof forge === "string") {
    return { result: reviewed, problems: [`Nothing was published. ${forge}`] };
  }

  let result = reviewed;
  const writer = new Writer(forge, head, scopeOf(options));
  try {
    const { tracked, diff, fixes, review, notices } = await compare(forge, options, reviewed);
    result = resultOf({ ...reviewed, notices: [...reviewed.notices, ...notices] }, tracked);
    if (!(await isLatest(forge, head))) {
      return { result, problems: ["Nothing was published, because the pull request has a newer commit."] };
    }

    await writer.addThreads(tracked, diff, suggests ? fixes : undefined);
    await writer.updateThreads(tracked);
    result = { ...result, usage: fixes.usage ? addUsage(result.usage, fixes.usage) : result.usage };
    await writer.writeSummary(summaryText(result, tracked), footerText(head, result), { review, tracked });
    return { result, problems: writer.problems, report: writer.report };
  } catch (error) {
    return { result, problems: [...writer.problems, `The review was not published. ${explain(error)}`] };
  }
}

/** So that the summary does not go on showing the verdict on an older commit. Returns the problems. */
export async function publishRefusal({ forge, head, options }: OpenPullRequest, reason: string): Promise<string[]> {
  try {
    if (typeof forge !== "string" && (await isLatest(forge, head))) {
      await new Writer(forge, head, scopeOf(options)).writeSummary(refusalText(reason), footerText(head));
    }
    return [];
  } catch (error) {
    return [`Nothing was published. ${explain(error)}`];
  }
}

async function compare(forge: Forge, options: ReviewOptions, result: ReviewResult) {
  const conversation = await forge.readConversation();
  const { summary, all } = readPosted(conversation, scopeOf(options));
  const { waivers, notices } = await readWaivers(conversation, forge);

  const findings = [...result.findings, ...result.dismissed, ...all.map(({ posted }) => posted)];
  const paths = findings.flatMap(({ path, evidence = [] }) => [path, ...evidence.map((it) => it.path)]);
  const diff = await Diff.read(options.project, options.source, result, new Set(paths));
  const earlier = all.map((it) => {
    const ids = [it.posted.id, ...it.posted.formerIds];
    const waiver = waivers.find(({ id, thread }) => (id === undefined ? thread === it.thread : ids.includes(id)));
    return { ...it, waiver, line: diff.lineOf(it.posted) };
  });

  const review = await digestOfReview(options, result);
  const tracked = reconcile(earlier, { result, diff, review, waivers });
  const fixes = new Fixes(options, diff);
  await settleUnconfirmed(tracked, diff, fixes, summary?.marker.review === review);

  const ids = new Set(tracked.flatMap(({ posted }) => [posted.id, ...posted.formerIds]));
  const strays = result.findings.length === 0 ? [] : waivers.filter(({ id }) => id !== undefined && !ids.has(id));
  notices.push(...strays.map(({ by, id }) => `A waiver by ${by} names ${id}, which no finding has now.`));
  return { tracked, diff, fixes, review, notices };
}

/** A fix often leaves the line as it is, and adds a guard above it. So where the file was edited, the model is asked. */
async function settleUnconfirmed(tracked: Tracked[], diff: Diff, fixes: Fixes, isRerun: boolean): Promise<void> {
  const doubtful = tracked.filter(
    ({ posted, before, sighting }) =>
      posted.state === "unconfirmed" &&
      !(isRerun && before?.state === "unconfirmed") &&
      sighting?.file !== diff.digestOf(posted.path),
  );
  const fixed = await fixes.confirmFixed(doubtful.flatMap(({ finding }) => finding ?? []));
  for (const it of doubtful.filter(({ finding }) => finding && fixed.has(finding))) {
    it.posted = { ...it.posted, state: "gone" };
  }
}

/** Equal for two runs that put the same questions to the same model. */
async function digestOfReview({ project, source, intent }: ReviewOptions, { model, rules }: ReviewResult) {
  const head = source.kind === "range" ? (source.range.split("...")[1] ?? "") : "";
  const tree = await resolveTree(requireRepository(project), head);
  return digest(
    tree,
    model,
    intent,
    rules.map(({ rule }) => ({ ...rule, line: 0 })),
  ).slice(0, 12);
}

async function isLatest(forge: Forge, head: string): Promise<boolean> {
  return (await forge.readPullRequest()).head === head;
}

function scopeOf({ project, customRules }: ReviewOptions): string {
  return customRules ? pathFrom(project.root, resolve(project.root, customRules.path)) : "";
}
