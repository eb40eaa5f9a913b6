// What the core thread does. Nothing here may import `vscode`.
import { readFileSync, statSync } from "node:fs";
import type { Source } from "../../core/git/change";
import { MAX_FILE_BYTES } from "../../core/git/content";
import { bufferMatcher, type BufferMatcher } from "../../core/review/buffer";
import { rememberEditorModel } from "../../core/review/editor-verdicts";
import { followSpots, type Spot } from "../../core/review/follow";
import { reviewUnlessLarge, type HoldOptions } from "../../core/review/hold";
import { stampOf } from "../../core/review/stamp";
import type { Setup } from "../../core/setup/setup";
import { encodingOf, splitLines } from "../../core/system/text";
import { scarJobs } from "../scars/jobs";
import type { Caller } from "./call";

/** A file, with its text when that is not on disk yet. */
export interface CurrentText {
  file: string;
  unsaved: string | undefined;
}

type Place = Pick<Setup, "project" | "customRules">;

let matchers = { generation: 0, byFile: new Map<string, Promise<BufferMatcher>>() };

export const jobs = {
  ...scarJobs,

  /** The model stays with the host, which has `vscode.lm` and the editor's proxy settings. */
  review(options: Omit<HoldOptions, "onHeld">, caller: Caller) {
    const { signal } = caller;
    const { root, repository } = options.project;
    if (repository && options.model.unavailable === undefined) {
      rememberEditorModel(repository, options.model);
    }
    return reviewUnlessLarge({
      ...options,
      signal,
      project: { root, repository: repository && { ...repository, git: { ...repository.git, signal } } },
      model: {
        ...options.model,
        ask: (prompt, call) =>
          caller.call("ask", prompt, { signal: call.signal, handlers: { active: call.onActivity } }),
      },
      onHeld: (estimate) => caller.notify("held", estimate),
      onProgress: (progress) => caller.notify("progress", progress),
      onFindings: (findings) => caller.notify("findings", findings),
    });
  },

  stamp: ({ project, source, customRules }: Place & { source: Source }) => stampOf(project, source, customRules),

  /** Nothing when the file is gone. */
  async follow({ spots, reviewed, ...text }: CurrentText & { spots: Spot[]; reviewed: string[] | undefined }) {
    const lines = await linesOf(text);
    return lines && followSpots(spots, reviewed, lines);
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
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    return undefined;
  }
  const bytes = stats.size > MAX_FILE_BYTES ? Buffer.alloc(0) : readFileSync(file);
  return splitLines((await encodingOf(bytes)).decode(bytes));
}
