// What Fix can add to a pull request: a suggested change, and a second opinion before a thread is resolved.
import pLimit from "p-limit";
import { applyEdits, type LineEdit } from "../../fix/edits";
import { proposeFix } from "../../fix/propose";
import type { Usage } from "../../models/asker";
import { refreshed, type Model } from "../../models/model";
import { TaskRunner } from "../../models/task-runner";
import type { ReviewOptions } from "../../review";
import type { Finding } from "../../review/result";
import { maskLines } from "../../text/mask-secrets";
import { printable } from "../../text/printable";
import type { Diff } from "./diff";

/** `lines` take the place of `original`, which starts at `startLine`. */
export interface Suggestion {
  startLine: number;
  original: string[];
  lines: string[];
}

/** Of each kind, in one run. */
const MOST_QUESTIONS = 10;
const MOST_LINES = 10;
/** A fence would end ours, and GitLab reads a line that starts with a slash and a word as a command. */
const UNSAFE_LINE = /```|^\s*\/[a-z_]+(\s|$)/i;

export class Fixes {
  private runner: Promise<{ model: Model; runner: TaskRunner }> | undefined;
  usage: Usage | undefined;

  constructor(
    private readonly options: ReviewOptions,
    private readonly diff: Diff,
  ) {}

  async suggest(findings: Finding[]): Promise<Map<Finding, Suggestion | undefined>> {
    const answers = await this.ask(findings, false);
    return new Map(answers.map(({ finding, edits }) => [finding, suggestionOf(finding, edits, this.diff)]));
  }

  /** Those of which the model, shown the finding and the file, says that the fault is gone. */
  async confirmFixed(findings: Finding[]): Promise<Set<Finding>> {
    const answers = await this.ask(findings, true);
    return new Set(answers.filter(({ edits }) => edits.length === 0).map(({ finding }) => finding));
  }

  /** A finding with no answer is left out. */
  private async ask(findings: Finding[], mayBeFixed: boolean) {
    const { project, model: chosen, signal } = this.options;
    const asked = findings.filter(
      ({ rule, path, line }) => rule.kind !== "scar" && line !== undefined && this.diff.maySend(path),
    );
    if (!chosen || chosen.unavailable !== undefined || asked.length === 0) {
      return [];
    }
    const { model, runner } = await (this.runner ??= refreshed(chosen, signal).then((model) => ({
      model,
      runner: new TaskRunner(model, { signal, requestLimit: 6 * MOST_QUESTIONS }),
    })));

    const answers = await pLimit(model.slots).map(asked.slice(0, MOST_QUESTIONS), async (finding) => {
      const { path = "", line = 1 } = finding;
      // The files on disk may be the change's own, with its own ignore list, so the model is shown none of them.
      const request = { project, model, changedFilesOnly: true, finding: { ...finding, path }, line, mayBeFixed };
      const edits = await proposeFix({ ...request, lines: this.diff.linesOf(path) }, runner).catch(() => undefined);
      return edits ? [{ finding, edits }] : [];
    });
    this.usage = runner.usage;
    return answers.flat();
  }
}

/** Only a fix that edits the finding's line or one beside it, and is whole in a few lines that the forge shows. */
function suggestionOf({ path, line = 0 }: Finding, edits: LineEdit[], diff: Diff): Suggestion | undefined {
  const file = diff.linesOf(path);
  const start = Math.min(line - 1, ...edits.map((it) => it.start));
  const end = Math.max(line, ...edits.map((it) => it.start + it.count));
  const original = file.slice(start, end);
  const lines = applyEdits(
    original,
    edits.map((it) => ({ ...it, start: it.start - start })),
  );
  const masked = maskLines(lines);
  const isPlain = (text: string) => !UNSAFE_LINE.test(text) && printable(text) === text && text.length <= 400;
  const isSound =
    edits.some((it) => it.start <= line && line - 1 <= it.start + it.count) &&
    Math.max(original.length, lines.length) <= MOST_LINES &&
    [...original, ...lines].every(isPlain) &&
    lines.every((text, index) => text === masked[index]) &&
    diff.position(path, end, start + 1) !== undefined;
  return isSound ? { startLine: start + 1, original, lines } : undefined;
}
