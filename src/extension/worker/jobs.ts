// What the core thread does. Nothing here may import `vscode`.
import { basename, dirname } from "node:path";
import { t } from "@vscode/l10n";
import { parseRevision, type Source } from "../../core/git/change";
import { findCheckout } from "../../core/git/checkout";
import { decodeFile } from "../../core/git/content/encoding";
import { MAX_FILE_BYTES, readContents } from "../../core/git/content/read";
import type { Entry } from "../../core/git/entry";
import type { Repository } from "../../core/git/repository";
import type { Occurrence } from "../../core/learn/complaints";
import { noModel, type Model } from "../../core/models/model";
import type { ReplayOptions } from "../../core/replay/replay";
import type { RulesToReplay } from "../../core/replay/replay-written";
import {
  bufferMatcher,
  review,
  reviewJob,
  fingerprintChange,
  type BufferMatcher,
  type JobContext,
  type JobOptions,
} from "../../core/review";
import { followFindings, SKIP_REASONS, type FindingPlace } from "../../core/review/result";
import type { WrittenRules } from "../../core/rule-tests/test-written-rules";
import { rememberEditorModel } from "../../core/setup/editor-verdicts";
import type { Setup } from "../../core/setup/setup";
import { bytesOf, readDisk } from "../../core/storage/disk";
import { pathFrom, realPath } from "../../core/system/files";
import { decode } from "../../core/text/decode";
import { splitLines } from "../../core/text/lines";
import { scarJobs } from "../scars/jobs";
import { borrowModel, type LentModel, type PlainSetup } from "./lend-model";
import { sendLinesAhead, type LinesReceiver } from "./reviewed-lines";

/** A file, with its text if the editor has unsaved edits. */
export interface CurrentText {
  file: string;
  unsaved: string | undefined;
}

type ProjectRules = Pick<Setup, "project" | "customRules">;
type ReviewInput = PlainSetup &
  Pick<JobOptions, "source" | "bugs" | "intent" | "verify" | "maxBytes" | "askAboveTokens" | "confirmed">;

let matchers = { generation: 0, byFile: new Map<string, Promise<BufferMatcher>>() };

export const jobs = {
  ...scarJobs,

  async review(
    input: ReviewInput,
    { ask, refresh, onReviewedLines, ...context }: JobContext & LentModel & LinesReceiver,
  ) {
    const { repository } = input.project;
    function remember<Fields extends Partial<Model>>(fields: Fields): Fields {
      const model = { ...input.model, ask, ...fields };
      if (repository && model.unavailable === undefined) {
        rememberEditorModel(repository, model, input.changedFilesOnly);
      }
      return fields;
    }

    remember({});
    // A local server may turn out to have another window, and the verdicts are then cached for that one.
    const remembering: LentModel["refresh"] = refresh && ((...call) => refresh(...call).then(remember));
    const result = await reviewJob(borrowModel(input, { ask, refresh: remembering, signal: context.signal }), context);
    return sendLinesAhead(result, { onReviewedLines });
  },

  async recall(input: ReviewInput, receiver: LinesReceiver) {
    const unavailable = t`The model has not been asked yet.`;
    const result = await review({ ...input, model: { ...noModel(unavailable), ...input.model, unavailable } });
    return sendLinesAhead(result, receiver);
  },

  fingerprint: ({ project, source, customRules }: ProjectRules & { source: Source }) =>
    fingerprintChange(project, source, customRules),

  async learn({ occurrences, ...setup }: PlainSetup & { occurrences?: Occurrence[] }, model: LentModel) {
    return (await import("../../core/learn/learn")).learn(borrowModel(setup, model), occurrences);
  },

  async replay(
    { written, ...setup }: PlainSetup & { written: RulesToReplay; last: number },
    {
      confirm,
      onStep,
      ...model
    }: LentModel & { confirm: ReplayOptions["confirm"]; onStep: ReplayOptions["onProgress"] },
  ) {
    const options = { ...borrowModel(setup, model), confirm, onProgress: onStep };
    return (await import("../../core/replay/replay-written")).replayWritten(written, options);
  },

  async draft({ paths, ...setup }: PlainSetup & { paths: string[] }, model: LentModel) {
    return (await import("../../core/draft/draft")).draft(borrowModel(setup, model), paths);
  },

  async draftUpdate(setup: PlainSetup, model: LentModel) {
    return (await import("../../core/draft/draft")).draftUpdate(borrowModel(setup, model));
  },

  async testRules({ written, ...setup }: PlainSetup & { written: WrittenRules }, model: LentModel) {
    return (await import("../../core/rule-tests/test-written-rules")).testWrittenRules(
      written,
      borrowModel(setup, model),
    );
  },

  /** Where the findings are now. Nothing when the file is gone. */
  async follow({
    findings,
    reviewed,
    ...text
  }: CurrentText & { findings: FindingPlace[]; reviewed: string[] | undefined }) {
    const lines = await linesOf(text);
    return lines && followFindings(findings, reviewed, lines);
  },

  /** A file in git, decoded as a review decodes it. `object` is a blob's id, or `commit:path`. */
  async readObject({ repository, path, object }: { repository: Repository; path: string; object: string }) {
    const after = (await parseRevision(repository.git, "--verify", object)).trim();
    const entry: Entry = { path, status: "present", kind: "file", after };
    const content = after ? (await readContents({ root: repository.root, repository }, [entry])).get(entry) : undefined;
    if (!content) {
      throw new Error(t`Git no longer has that version of ${path}. Review again.`);
    }
    return content.skip ? `(${SKIP_REASONS[content.skip]()})` : content.lines.map(({ text }) => `${text}\n`).join("");
  },

  /** What was read from git is kept until `generation` changes, so typing starts no process. */
  async matchPatterns(input: ProjectRules & CurrentText & { path: string; generation: number }) {
    const { project, path, customRules, file, generation } = input;
    matchers = matchers.generation === generation ? matchers : { generation, byFile: new Map() };
    const matcher = matchers.byFile.get(file) ?? bufferMatcher(project, path, customRules);
    matchers.byFile.set(file, matcher);
    return (await matcher)((await linesOf(input)) ?? []);
  },
};

export type Jobs = typeof jobs;

/** A saved file is decoded as the review decoded it, whatever encoding the editor shows it in. */
async function linesOf({ file, unsaved }: CurrentText): Promise<string[] | undefined> {
  if (unsaved !== undefined) {
    return splitLines(unsaved);
  }
  const real = realPath(file);
  const item = readDisk(dirname(real), basename(real), MAX_FILE_BYTES);
  if (item.kind === "absent") {
    return undefined;
  }
  const bytes = bytesOf(item);
  const checkout = findCheckout(dirname(real));
  return splitLines(await (checkout ? decodeFile(checkout, pathFrom(checkout.root, real), bytes) : decode(bytes)));
}
