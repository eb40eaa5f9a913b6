import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { version } from "../../package.json";
import type { Source } from "../core/git/change";
import type { Choices } from "../core/models/endpoint";
import { writeFeedback } from "../core/report/feedback-file";
import { hasRules, review, type ReviewOptions } from "../core/review";
import { conclusionOf, type Finding, type ReviewResult } from "../core/review/result";
import { orEditorVerdicts } from "../core/setup/editor-verdicts";
import { loadSetup } from "../core/setup/setup";
import { KanzakiError, messageOf } from "../core/system/error";
import { realPath } from "../core/system/files";
import { ProgressLine } from "./terminal";
import { renderFinding, renderSummary } from "./text-report";

/** What to review, and how. */
export interface ReviewFlags extends Choices {
  workingTree?: boolean;
  range?: string;
  files?: string[];
  all?: boolean;
  rules?: string;
  policyFrom?: string;
  cacheDir?: string;
  maxBytes?: string;
  verify?: boolean;
  bugs?: boolean;
  intent?: string;
  changedFilesOnly?: boolean;
  cache: boolean;
}

export interface CheckFlags extends ReviewFlags {
  preview?: boolean;
  /** The URL of a pull request, or true for the one that the CI job is for. */
  publish?: string | true;
  suggestions: boolean;
  format: "text" | keyof typeof DOCUMENTS;
  summaryFile?: string;
  ifRules?: boolean;
  allowIncomplete?: boolean;
  block: boolean;
  emitFeedback?: boolean;
  verbose?: boolean;
}

const DOCUMENTS = {
  json: async (result: ReviewResult) => asJson((await import("../core/report/json")).toJson(result)),
  sarif: async (result: ReviewResult) => asJson((await import("../core/report/sarif")).toSarif(result, version)),
  github: async (result: ReviewResult) => (await import("../core/report/github")).renderAnnotations(result),
  gitlab: async (result: ReviewResult) => asJson((await import("../core/report/gitlab")).toCodeQuality(result)),
  markdown: async (result: ReviewResult) => (await import("../core/report/markdown")).renderMarkdown(result),
};

/** GitHub drops a step's summary that is over 1 MiB, and a character takes up to three bytes. */
const MAX_SUMMARY_LENGTH = 340_000;

export async function check(flags: CheckFlags): Promise<void> {
  const { format, verbose, publish } = flags;
  const progress = new ProgressLine();
  const given = await reviewOptions(flags);
  const publishing =
    publish === undefined ? undefined : await (await import("./publish")).startPublishing(publish, given, progress);
  const options = publishing?.options ?? given;
  const hasChosenRules = options.customRules !== undefined || options.policyFrom !== undefined;
  if (flags.ifRules && !flags.bugs && !hasChosenRules && !(await hasRules(options.project, options.source))) {
    return;
  }
  if (flags.preview) {
    if (format !== "text") {
      throw new KanzakiError("bad-input", "--preview prints text only. Leave out --format.");
    }
    const [{ preview }, { renderPreview }] = await Promise.all([import("../core/review"), import("./preview-report")]);
    process.stdout.write(renderPreview(await preview(options), verbose));
    return;
  }

  const print = (findings: Finding[]) => progress.print(findings.map(renderFinding).join(""));
  const printFindings = format === "text" ? print : undefined;
  const reviewing = review({
    ...options,
    onProgress: (requests) => progress.showRequests("Reviewing…", requests),
    // On a pull request, a finding may yet turn out to be waived.
    onFindings: publishing ? undefined : printFindings,
  }).finally(() => progress.show(""));
  const result = await (publishing?.finish(reviewing, flags.suggestions) ?? reviewing);
  if (publishing) {
    printFindings?.(result.findings);
  }

  const exitCode = exitCodeOf(result, flags);
  const feedbackPath = flags.emitFeedback === false ? undefined : tryWriteFeedback(result);
  if (flags.summaryFile !== undefined) {
    await tryAppendSummary(result, flags.summaryFile);
  }
  const blocksCommit = exitCode === 2 && result.source.kind === "staged";
  // Git runs a hook at the root, and puts the user's folder in GIT_PREFIX.
  const inSubfolder = realPath(process.cwd()) !== result.root || Boolean(process.env.GIT_PREFIX);
  process.stdout.write(
    format === "text"
      ? renderSummary(result, { feedbackPath, verbose, blocksCommit, inSubfolder })
      : await DOCUMENTS[format](result),
  );
  process.exitCode = exitCode;
}

export async function reviewOptions(flags: ReviewFlags): Promise<ReviewOptions> {
  const { cache, verify, policyFrom, bugs, intent, changedFilesOnly } = flags;
  const maxBytes = parseMaxBytes(flags.maxBytes);
  const setup = await loadSetup(process.cwd(), {
    choices: flags,
    rulesPath: flags.rules && resolve(flags.rules),
    changedFilesOnly,
  });
  return {
    ...orEditorVerdicts(setup),
    source: sourceOf(flags),
    cacheDir: flags.cacheDir && resolve(flags.cacheDir),
    maxBytes,
    cache,
    verify,
    policyFrom,
    allowFirstRules: true,
    bugs,
    intent,
  };
}

/** JSON.stringify leaves U+007F to U+009F and "##[" as they are, and a terminal or a CI runner may act on them. */
export function asJson(document: object): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(document, null, 2).replace(/[\u007f-\u009f]|(?<=#)#(?=(vso)?\[)/g, escape)}\n`;
}

function sourceOf({ workingTree, range, files, all }: ReviewFlags): Source {
  if (range !== undefined) {
    return { kind: "range", range };
  }
  if (files) {
    return { kind: "files", paths: files.map((path) => resolve(path)) };
  }
  return { kind: workingTree ? "working-tree" : all ? "all" : "staged" };
}

export function parseMaxBytes(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) {
    throw new KanzakiError("bad-input", `--max-bytes is "${text}". Use a whole number of bytes, such as 2000000.`);
  }
  return text === undefined ? undefined : Number(text);
}

/** A feedback file that cannot be written must not fail the review. */
function tryWriteFeedback(result: ReviewResult): string | undefined {
  try {
    return writeFeedback(result);
  } catch (error) {
    result.notices.push(`The feedback file was not written: ${messageOf(error)}`);
    return undefined;
  }
}

async function tryAppendSummary(result: ReviewResult, path: string): Promise<void> {
  const { renderMarkdown } = await import("../core/report/markdown");
  try {
    appendFileSync(path, renderMarkdown(result, { maxLength: MAX_SUMMARY_LENGTH }));
  } catch (error) {
    result.notices.push(`The summary was not written: ${messageOf(error)}`);
  }
}

function exitCodeOf(result: ReviewResult, { block, allowIncomplete }: CheckFlags): number {
  const isAllowed = allowIncomplete ?? /^(1|true)$/i.test(process.env.KANZAKI_ALLOW_INCOMPLETE ?? "");
  const codes = { passed: 0, failed: 1, incomplete: isAllowed ? 0 : 2 };
  return block ? codes[conclusionOf(result)] : 0;
}
