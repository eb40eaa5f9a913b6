import { accessSync, constants, mkdirSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { listIfPresent, readIfPresent } from "../system/files";
import { writeUserFile } from "../storage/user-file";
import { removeTree } from "../system/remove-tree";
import type { IterationRecord, RefineReport } from "./report";
import { renderReport } from "./report-text";

const OWN_NAME = /^(CLAUDE(-v\d+)?\.md|iteration-\d+\.json|report\.(json|txt)|project-\d+)$/i;

/** The folder of a run's results. Earlier results are kept until this run has finished an iteration. */
export class OutputFolder {
  /** What this run will replace. The host asks before it starts. */
  readonly existing: string[];
  /** What an earlier run left, and this one has not written yet. */
  private readonly stale: Set<string>;
  private lastGuide: Buffer | undefined;

  constructor(readonly folder: string) {
    this.existing = listIfPresent(folder).filter((name) => OWN_NAME.test(name));
    this.stale = new Set(this.existing.filter((name) => /\d/.test(name)));
    this.lastGuide = this.readGuide();
  }

  /** Fails early if the folder is not writable, before any money is spent. */
  prepare(): void {
    mkdirSync(this.folder, { recursive: true });
    accessSync(this.folder, constants.W_OK);
  }

  async saveProject(number: number, app: string): Promise<void> {
    const target = join(this.folder, `project-${number}`);
    removeTree(target);
    await cp(app, target, { recursive: true, verbatimSymlinks: true });
    this.stale.delete(`project-${number}`);
  }

  saveIteration(record: IterationRecord, tried: string, next: string): void {
    this.stale.forEach((name) => removeTree(join(this.folder, name)));
    this.stale.clear();
    this.write(`CLAUDE-v${record.iteration - 1}.md`, tried);
    this.write(`CLAUDE-v${record.iteration}.md`, next);
    this.write(`iteration-${record.iteration}.json`, asJson(record));

    // Do not overwrite a CLAUDE.md that somebody wrote or edited during the run.
    const guide = this.readGuide();
    if (!guide || this.lastGuide?.equals(guide)) {
      this.write("CLAUDE.md", next);
      this.lastGuide = Buffer.from(next);
    }
  }

  /** Whether CLAUDE.md is as this run left it. */
  get ownsGuide(): boolean {
    return this.lastGuide?.equals(this.readGuide() ?? Buffer.alloc(0)) ?? false;
  }

  saveReport(report: RefineReport): RefineReport {
    this.write("report.json", asJson(report));
    this.write("report.txt", renderReport(report));
    return report;
  }

  private readGuide(): Buffer | undefined {
    return readIfPresent(join(this.folder, "CLAUDE.md"));
  }

  private write(name: string, text: string): void {
    writeUserFile(join(this.folder, name), text);
  }
}

function asJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
