import { confirm } from "@clack/prompts";
import { proposeFixes, unfixedIn, type FileFix, type Fixes, type Unfixed } from "../core/fix/fix-all";
import { FilesOnDisk } from "../core/fix/on-disk";
import { noModel } from "../core/models/model";
import { locationOf, titleOf } from "../core/report/wording";
import { openCache, review } from "../core/review";
import type { Finding, ReviewResult } from "../core/review/result";
import { loadSetup } from "../core/setup/setup";
import { usageParts } from "../core/report/totals";
import { KanzakiError, messageOf } from "../core/system/error";
import { applyEdit } from "../core/text/ranges";
import { reviewOptions, type ReviewFlags } from "./check";
import { renderDiff } from "./diff-report";
import { colors, count, plain, ProgressLine } from "./terminal";
import { renderSummary } from "./text-report";

export interface FixFlags extends ReviewFlags {
  yes?: boolean;
}

export async function fix(ids: string[], flags: FixFlags): Promise<void> {
  const { project, model = noModel() } = await loadSetup(process.cwd(), { choices: flags, feature: "fix" });
  if (model.unavailable !== undefined) {
    throw new KanzakiError("model-failed", model.unavailable);
  }

  const options = await reviewOptions(flags);
  const progress = new ProgressLine();
  const result = await review({
    ...options,
    onProgress: (requests) => progress.showRequests("Reviewing…", requests),
  }).finally(() => progress.show(""));
  const findings = chosen(result, ids);
  console.log(renderSummary(result, { blocksCommit: false }));
  if (findings.length === 0) {
    console.log("There is nothing to fix.");
    process.exitCode = exitCodeOf(result, []);
    return;
  }

  const disk = new FilesOnDisk(project);
  const cache = await openCache(project, flags);
  const fixes = await proposeFixes({
    ...options,
    model,
    findings,
    reviewedLines: result.reviewedLines,
    read: (path) => disk.read(path),
    cache,
    // So --yes writes the diff that the last run showed, and a run without it gets a new answer.
    readsCache: flags.yes === true,
    onProgress: (requests) => progress.showRequests("Asking for fixes…", requests),
  }).finally(() => progress.show(""));
  cache.save();

  const written = await offer(fixes, disk, flags);
  if (written.length > 0 && result.source.kind === "staged") {
    console.log("The fixes are not staged. Stage them, then run kanzaki check.");
  }
  const fixed = new Set(written.flatMap((file) => file.findings));
  const left = findings.filter((finding) => !fixed.has(finding));
  process.exitCode = exitCodeOf(result, left);
}

function chosen({ findings }: ReviewResult, given: string[]): Finding[] {
  const ids = given.map((id) => id.replace(/^\[|\]$/g, ""));
  const unknown = ids.find((id) => !findings.some((finding) => finding.id === id));
  if (unknown !== undefined) {
    throw new KanzakiError(
      "bad-input",
      `This review has no finding "${unknown}". Pass an id from kanzaki check, and the same flags.`,
    );
  }
  return findings.filter(({ id }) => ids.length === 0 || ids.includes(id));
}

/** Shows the diff, and writes it if the user agrees. Returns what was written. */
async function offer({ files, unfixed, usage }: Fixes, disk: FilesOnDisk, { yes }: FixFlags): Promise<FileFix[]> {
  const ready = attemptEach(files, (file) => disk.prepare(file));
  const left = [...unfixed, ...ready.failed];
  const fixCount = ready.done.flatMap((file) => file.findings).length;
  ready.done.forEach((file) => console.log(renderFix(file)));
  left.forEach((it) => console.log(renderUnfixed(it)));
  console.log(`Fixes for ${fixCount} of ${count(fixCount + left.length, "finding")} · ${usageParts(usage).join(", ")}`);
  if (fixCount === 0 || !(yes ?? (await askToWrite(ready.done)))) {
    return [];
  }

  const { done, failed } = attemptEach(ready.done, (file) => disk.prepare(file)());
  failed.forEach((it) => console.log(renderUnfixed(it)));
  done.forEach(({ path }) => console.log(`Wrote ${plain(path)}`));
  return done;
}

function attemptEach(files: FileFix[], action: (file: FileFix) => unknown) {
  const outcome = { done: [] as FileFix[], failed: [] as Unfixed[] };
  for (const file of files) {
    try {
      action(file);
      outcome.done.push(file);
    } catch (error) {
      outcome.failed.push(...unfixedIn(file, messageOf(error)));
    }
  }
  return outcome;
}

async function askToWrite(files: FileFix[]): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    console.log("Nothing was written. Run this again with --yes to write this diff.");
    return false;
  }
  return (await confirm({ message: `Write ${count(files.length, "file")}?`, initialValue: false })) === true;
}

function renderFix({ path, text, edits, findings }: FileFix): string {
  const diff = renderDiff({ path, before: text, after: applyEdit(text, ...edits) });
  return [...findings.map((finding) => `${colors.green("Fix:")} ${describe(finding)}`), diff].join("\n");
}

function renderUnfixed({ finding, reason }: Unfixed): string {
  return `${colors.yellow("Not fixed:")} ${describe(finding)}\n    ${plain(reason)}\n`;
}

function describe(finding: Finding): string {
  return `${plain(locationOf(finding))}  ${plain(titleOf(finding))}  ${colors.dim(`[${finding.id}]`)}`;
}

function exitCodeOf(result: ReviewResult, left: Finding[]): number {
  if (left.some(({ rule }) => rule.severity === "error")) {
    return 1;
  }
  return result.rules.some(({ rule, unchecked }) => rule.severity === "error" && unchecked.length > 0) ? 2 : 0;
}
