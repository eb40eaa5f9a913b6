import { t } from "@vscode/l10n";
import pLimit from "p-limit";
import type { Usage } from "../models/asker";
import { refreshed } from "../models/model";
import { TaskRunner } from "../models/task-runner";
import { followFindings, type Finding } from "../review/result";
import { findPattern } from "../rules";
import type { Cache } from "../storage/cache";
import { messageOf } from "../system/error";
import { groupBy } from "../system/group-by";
import type { FollowedLine } from "../text/follow-line";
import { splitEditorLines } from "../text/lines";
import type { TextEdit } from "../text/ranges";
import { applyEdits, followEdits, textEditsTo } from "./edits";
import { proposeFix, type FixOptions } from "./propose";

export interface FixAllRequest extends FixOptions {
  findings: Finding[];
  /** What the review read. Without it, each finding's line is taken to be current. */
  reviewedLines?: Map<string, string[]>;
  /** The file as it stands now. It rejects with the reason if the file cannot be edited. */
  read: (path: string) => Promise<string>;
  /** Keeps the model's answers. They are used again only with `readsCache`. */
  cache?: Cache;
  readsCache?: boolean;
}

/** All the fixes of one file. */
export interface FileFix {
  path: string;
  /** The text that the edits are for. */
  text: string;
  /** Last first. */
  edits: TextEdit[];
  findings: Finding[];
}

export interface Unfixed {
  finding: Finding;
  reason: string;
}

export interface Fixes {
  files: FileFix[];
  unfixed: Unfixed[];
  usage: Usage;
}

const MOST_FINDINGS = 50;
/** Enough for its lookups, and for a retry of each. */
const REQUESTS_PER_FINDING = 12;

/** Asks for a fix for each finding. One that fails does not stop the rest. It changes no file. */
export async function proposeFixes(request: FixAllRequest): Promise<Fixes> {
  return new FixRun({ ...request, model: await refreshed(request.model, request.signal) }).run();
}

export function unfixedIn({ findings }: Pick<FileFix, "findings">, reason: string): Unfixed[] {
  return findings.map((finding) => ({ finding, reason }));
}

class FixRun {
  private readonly runner: TaskRunner;
  private readonly reasons = new Map<Finding, string>();
  private findingsLeft = MOST_FINDINGS;

  constructor(private readonly request: FixAllRequest) {
    const { model, findings, cache, readsCache } = request;
    const requestLimit = Math.min(findings.length, MOST_FINDINGS) * REQUESTS_PER_FINDING;
    this.runner = new TaskRunner(model, { ...request, requestLimit }, cache, readsCache);
  }

  async run(): Promise<Fixes> {
    const { model, findings } = this.request;
    // Files are opened in order, so the limit falls on the same findings each time.
    const opened: OpenFile[] = [];
    for (const [path, own] of groupBy(findings, (finding) => finding.path)) {
      await this.orLeave(own, async () => void opened.push(await this.open(path, own)));
    }
    const files = await pLimit(model.slots).map(opened, (file) => this.fixFile(file));
    return {
      files: files.filter(({ edits }) => edits.length > 0),
      unfixed: findings.flatMap((finding) => {
        const reason = this.reasons.get(finding);
        return reason === undefined ? [] : { finding, reason };
      }),
      usage: this.runner.usage,
    };
  }

  /** The review may have read the index or a commit, so each finding is looked for in the file as it is now. */
  private async open(path: string | undefined, findings: Finding[]): Promise<OpenFile> {
    if (path === undefined) {
      throw new Error(t`It is about the change as a whole. Fix it by hand, or copy the feedback to a coding agent.`);
    }
    if (this.findingsLeft === 0) {
      throw new Error(tooMany());
    }
    const text = await this.request.read(path);
    const positions = await followFindings(findings, this.request.reviewedLines?.get(path), splitEditorLines(text));
    const targets = findings.flatMap((finding, index) => {
      const { line = 1, edited = false } = positions[index] ?? {};
      const reason = this.whyNotToAsk(finding, edited);
      if (reason !== undefined) {
        this.reasons.set(finding, reason);
        return [];
      }
      this.findingsLeft--;
      return { finding, line, isGone: false };
    });
    return { path, text, targets };
  }

  private whyNotToAsk({ rule }: Finding, isEdited: boolean): string | undefined {
    if (rule.kind === "scar") {
      return t`A scar needs an answer, and not an edit. Resolve it.`;
    }
    if (isEdited) {
      return t`Its line is no longer what was reviewed. Review the file as it is now.`;
    }
    return this.findingsLeft === 0 ? tooMany() : undefined;
  }

  /** Each fix is asked for on the text that the earlier ones left, so two fixes never overlap. */
  private async fixFile({ path, text, targets }: OpenFile): Promise<FileFix> {
    const original = splitEditorLines(text);
    let lines = original;
    for (const target of targets) {
      await this.orLeave([target.finding], async () => {
        const edits = await this.editsFor(path, target, original, lines);
        for (const other of targets) {
          Object.assign(other, await followEdits(other, lines, edits));
        }
        lines = applyEdits(lines, edits);
      });
    }
    const findings = targets.map(({ finding }) => finding).filter((finding) => !this.reasons.has(finding));
    return { path, text, findings, edits: await textEditsTo(text, lines) };
  }

  private async editsFor(path: string, { finding, line, isGone }: Target, original: string[], lines: string[]) {
    const { forbid } = finding.rule;
    if (isGone && forbid && !lines.some((text) => findPattern(forbid, text) && !original.includes(text))) {
      return [];
    }
    const place = { lines, line: Math.min(line, lines.length), mayBeFixed: isGone && !forbid };
    return proposeFix({ ...this.request, ...place, finding: { ...finding, path } }, this.runner);
  }

  /** If `work` fails, its message is why these findings are not fixed. Only cancelling ends the run. */
  private async orLeave(findings: Finding[], work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      findings.forEach((finding) => this.reasons.set(finding, messageOf(error)));
    }
    this.request.signal?.throwIfAborted();
  }
}

interface OpenFile {
  path: string;
  text: string;
  targets: Target[];
}

/** A finding to fix, and where the fixes so far have left its line. */
interface Target extends FollowedLine {
  finding: Finding;
}

function tooMany(): string {
  return t`One run fixes at most ${MOST_FINDINGS} findings. Apply these, then fix the rest.`;
}
