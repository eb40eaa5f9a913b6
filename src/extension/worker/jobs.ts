// What the core thread does. Nothing here may import `vscode`.
import { basename, dirname } from "node:path";
import type { Source } from "../../core/git/change";
import { findCheckout } from "../../core/git/checkout";
import { decodeFile } from "../../core/git/content/encoding";
import { MAX_FILE_BYTES } from "../../core/git/content/read";
import type { Occurrence } from "../../core/learn/complaints";
import {
  bufferMatcher,
  reviewUnlessLarge,
  fingerprintChange,
  type BufferMatcher,
  type LargeReviewOptions,
} from "../../core/review";
import { followFindings, type FindingPlace } from "../../core/review/result";
import type { WrittenRule } from "../../core/rule-tests/test-rule";
import { rememberEditorModel } from "../../core/setup/editor-verdicts";
import type { Setup } from "../../core/setup/setup";
import { bytesOf, readDisk } from "../../core/storage/disk";
import { pathFrom, realPath } from "../../core/system/files";
import { decode } from "../../core/text/decode";
import { splitLines } from "../../core/text/lines";
import type { EditorSetup } from "../model/setup";
import { scarJobs } from "../scars/jobs";
import type { Caller } from "./call";
import { borrow } from "./lend";

/** A file, with its text when that is not on disk yet. */
export interface CurrentText {
  file: string;
  unsaved: string | undefined;
}

type Place = Pick<Setup, "project" | "customRules">;

let matchers = { generation: 0, byFile: new Map<string, Promise<BufferMatcher>>() };

export const jobs = {
  ...scarJobs,

  review(options: Omit<LargeReviewOptions, "onHeld">, caller: Caller) {
    const { repository } = options.project;
    if (repository && options.model.unavailable === undefined) {
      rememberEditorModel(repository, options.model);
    }
    return reviewUnlessLarge({
      ...borrow(options, caller),
      onHeld: (estimate) => caller.notify("held", estimate),
      onProgress: (progress) => caller.notify("progress", progress),
      onFindings: (findings) => caller.notify("findings", findings),
    });
  },

  async learn({ occurrences, ...setup }: EditorSetup & { occurrences?: Occurrence[] }, caller: Caller) {
    return (await import("../../core/learn/learn")).learn(borrow(setup, caller), occurrences);
  },

  async draft(setup: EditorSetup, caller: Caller) {
    return (await import("../../core/learn/learn")).draft(borrow(setup, caller));
  },

  async testRule({ written, ...setup }: EditorSetup & { written: WrittenRule }, caller: Caller) {
    return (await import("../../core/rule-tests/test-rule")).testRule(written, borrow(setup, caller));
  },

  stamp: ({ project, source, customRules }: Place & { source: Source }) =>
    fingerprintChange(project, source, customRules),

  /** Nothing when the file is gone. */
  async follow({ spots, reviewed, ...text }: CurrentText & { spots: FindingPlace[]; reviewed: string[] | undefined }) {
    const lines = await linesOf(text);
    return lines && followFindings(spots, reviewed, lines);
  },

  /** What was read from git is kept until `generation` changes, so typing starts no process. */
  async matchPatterns(input: Place & CurrentText & { path: string; generation: number }) {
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
