import { resolve } from "node:path";
import type { Source } from "../core/git/change";
import type { Choices } from "../core/models/endpoint";
import { writeFeedback } from "../core/report/feedback-file";
import { conclusionOf, type ReviewResult } from "../core/review/result";
import { review } from "../core/review/review";
import { loadSetup } from "../core/setup/setup";
import { KanzakiError, messageOf } from "../core/system/error";
import { ProgressLine } from "./terminal";
import { renderFinding, renderSummary } from "./text-report";

export interface CheckFlags extends Choices {
  workingTree?: boolean;
  range?: string;
  files?: string[];
  all?: boolean;
  rules?: string;
  maxBytes?: string;
  verify?: boolean;
  cache: boolean;
  allowIncomplete?: boolean;
  block: boolean;
  emitFeedback?: boolean;
  verbose?: boolean;
}

export async function check(flags: CheckFlags): Promise<void> {
  const maxBytes = parseMaxBytes(flags.maxBytes);
  const setup = await loadSetup(process.cwd(), { choices: flags, rulesPath: flags.rules && resolve(flags.rules) });

  const progress = new ProgressLine();
  const result = await review({
    ...setup,
    source: sourceOf(flags),
    maxBytes,
    cache: flags.cache,
    verify: flags.verify,
    onProgress: ({ done, total }) => progress.show(`Reviewing… ${done} of ${total} requests answered`),
    onFindings: (findings) => progress.print(findings.map(renderFinding).join("")),
  }).finally(() => progress.show(""));

  const feedbackPath = flags.emitFeedback === false ? undefined : tryWriteFeedback(result);
  process.stdout.write(renderSummary(result, { feedbackPath, verbose: flags.verbose }));
  process.exitCode = exitCodeOf(result, flags);
}

function sourceOf({ workingTree, range, files, all }: CheckFlags): Source {
  if (range !== undefined) {
    return { kind: "range", range };
  }
  if (files) {
    return { kind: "files", paths: files.map((path) => resolve(path)) };
  }
  return { kind: workingTree ? "working-tree" : all ? "all" : "staged" };
}

function parseMaxBytes(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) {
    throw new KanzakiError("bad-input", `--max-bytes is "${text}". Use a whole number of bytes, such as 2000000.`);
  }
  return text === undefined ? undefined : Number(text);
}

/** The verdict matters more than its copy on disk. */
function tryWriteFeedback(result: ReviewResult): string | undefined {
  try {
    return writeFeedback(result);
  } catch (error) {
    result.notices.push(`The feedback file was not written: ${messageOf(error)}`);
    return undefined;
  }
}

function exitCodeOf(result: ReviewResult, { block, allowIncomplete }: CheckFlags): number {
  const codes = { passed: 0, failed: 1, incomplete: allowIncomplete ? 0 : 2 };
  return block ? codes[conclusionOf(result)] : 0;
}
