import { stat } from "node:fs/promises";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Finding } from "../../core/review/result";
import { memoize } from "../../core/system/memoize";
import { Batch } from "../batch";
import { mapInTurns } from "../in-turns";
import type { Repositories } from "../repositories";
import type { EditorReview, Results } from "../results";
import { uriOf } from "../uris";
import { onEveryEvent } from "../watchers";
import type { CoreThread } from "../worker/thread";
import {
  byShownPath,
  currentText,
  kindOf,
  looksTheSame,
  placedAt,
  placedAtRule,
  placedInCopy,
  type PlacedFinding,
} from "./placed";
import { needsCopy, withoutCopy } from "./reviewed-code";

/** One file's findings from a review, and where they were last seen. */
interface FileFindings {
  state: EditorReview;
  path: string;
  uri: vscode.Uri;
  findings: Finding[];
  placed: PlacedFinding[];
  /** The findings that have no place, because their file is gone. Nothing until the file has been followed. */
  gone?: Finding[];
  modifiedAt?: number;
}

const FILES_AT_ONCE = 25;

/** Keeps track of each finding's line while files are edited. */
export class Placements implements vscode.Disposable {
  private followed = new Map<string, FileFindings>();
  /** Findings that other features place: the pattern rules' in what the user is typing, and those in the live diff. */
  private readonly extra = new Map<string, PlacedFinding[]>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly following: Batch<string>;
  private readonly disposables: vscode.Disposable;
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly thread: CoreThread,
    private readonly results: Results,
    repositories: Repositories,
    log: vscode.LogOutputChannel,
  ) {
    const regrouping = new Batch(20, () => this.regroup(), log);
    const checkingFiles = new Batch(200, () => this.followModifiedFiles(), log);
    const files = vscode.workspace.createFileSystemWatcher("**");
    const follow = (uri: vscode.Uri) => this.followed.has(uri.toString()) && this.following.add(uri.toString());
    this.following = new Batch(30, (key: string) => this.follow(key), log, FILES_AT_ONCE);

    this.disposables = vscode.Disposable.from(
      results.onDidChange(() => regrouping.add()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => follow(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => follow(uri)),
      // A folder that is deleted or renamed is reported without its files.
      files.onDidDelete(() => checkingFiles.add()),
      repositories.onDidChange(() => checkingFiles.add()),
      onEveryEvent(files, follow),
      regrouping,
      checkingFiles,
      this.following,
      this.changes,
    );
  }

  /** What to show in a file. A pattern that was both reviewed and matched while typing appears once. */
  in(uri: vscode.Uri): PlacedFinding[] {
    const keyOf = ({ finding, range }: PlacedFinding) =>
      `${range.start.line} ${finding.rule.path} ${finding.rule.text}`;
    const placed = this.followed.get(withoutCopy(uri).toString())?.placed ?? [];
    const reviewed = placed.filter((it) => !it.isAside && it.uri.toString() === uri.toString());
    const unedited = new Set(reviewed.filter(({ edited }) => !edited).map(keyOf));
    const extra = (this.extra.get(uri.toString()) ?? []).filter((it) => !unedited.has(keyOf(it)));
    const superseded = new Set(extra.map(keyOf));
    return [...reviewed.filter((it) => !superseded.has(keyOf(it))), ...extra];
  }

  /** The findings of reviews that have been placed so far. */
  reviewed(): Map<Finding, PlacedFinding | "gone"> {
    return new Map<Finding, PlacedFinding | "gone">(
      [...this.followed.values()].flatMap(({ placed, gone = [] }) => [
        ...placed.map((it) => [it.finding, it] as const),
        ...gone.map((finding) => [finding, "gone"] as const),
      ]),
    );
  }

  setExtra(uri: vscode.Uri, placed: PlacedFinding[]): void {
    const previous = this.extra.get(uri.toString()) ?? [];
    this.extra.delete(uri.toString());
    if (placed.length > 0) {
      this.extra.set(uri.toString(), placed);
    }
    if (!looksTheSame(previous, placed)) {
      this.changes.fire(uri);
    }
  }

  hasExtra(uri: vscode.Uri): boolean {
    return this.extra.has(uri.toString());
  }

  /** A finding's position right now, for an action such as a fix. Throws if its line was edited or deleted. */
  async requireCurrent(root: string, { id, path, rule }: Finding): Promise<PlacedFinding> {
    const uri = uriOf(root, path ?? rule.path);
    await this.follow(uri.toString());
    const placed = this.in(uri).find(({ finding }) => finding.id === id);
    if (!placed || kindOf(placed) !== "fixableFinding") {
      throw new Error(t`That finding no longer stands on a line of the file. Review again first.`);
    }
    return placed;
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private async regroup(): Promise<void> {
    const previous = this.followed;
    const groups = this.results
      .states()
      .flatMap((state) => [...byShownPath(state)].map(([path, findings]) => ({ state, path, findings })));
    const files = await mapInTurns(groups, ({ state, path, findings }): [string, FileFindings] => {
      const uri = uriOf(state.root, path);
      const known = previous.get(uri.toString());
      const isSame = known?.findings.length === findings.length && known.findings.every((it, i) => it === findings[i]);
      return [uri.toString(), isSame ? known : { state, path, uri, findings, placed: [] }];
    });

    this.followed = new Map(files);
    for (const [key, file] of files.filter(([it, next]) => previous.get(it) !== next)) {
      // The old places stay on show until the new ones are known.
      file.placed = previous.get(key)?.placed ?? [];
      this.following.add(key);
    }
    await mapInTurns([...previous], ([key, { placed }]) => this.followed.has(key) || this.announce(placed));
  }

  private async follow(key: string): Promise<void> {
    const file = this.followed.get(key);
    if (!file) {
      return;
    }
    const readAt = await modifiedAt(file.uri);
    const places = await this.placesOf(file);
    // A later review has taken its place.
    if (this.followed.get(key) !== file) {
      return;
    }

    const previous = file.placed;
    const isFirst = file.gone === undefined;
    const open = openFindingsOf(file.state);
    file.modifiedAt = readAt;
    file.gone = file.findings.filter((_, index) => !places[index]);
    file.placed = places.flatMap((it) => (it ? { ...it, review: file.state, isAside: !open.has(it.finding) } : []));
    if (isFirst || !looksTheSame(previous, file.placed)) {
      this.announce([...previous, ...file.placed]);
    }
  }

  private async placesOf({ state, path, uri, findings }: FileFindings): Promise<(PlacedFinding | undefined)[]> {
    const onDisk = findings.filter((finding) => finding.path === path && !needsCopy(state, finding));
    const reviewed = state.result?.reviewedLines.get(path);
    const positions =
      onDisk.length > 0 ? await this.thread.run("follow", { ...currentText(uri), reviewed, findings: onDisk }) : [];
    const found = new Map(onDisk.map((finding, index) => [finding, positions?.[index]]));

    return findings.map((finding) => {
      const position = found.get(finding);
      if (position) {
        return placedAt(state.root, finding, uri, position);
      }
      return finding.path === undefined ? placedAtRule(state.root, finding) : placedInCopy(state, finding);
    });
  }

  /** Fires once for each document. */
  private announce(placed: PlacedFinding[]): void {
    new Map(placed.map(({ uri }) => [uri.toString(), uri])).forEach((uri) => this.changes.fire(uri));
  }

  private async followModifiedFiles(): Promise<void> {
    await mapInTurns([...this.followed], async ([key, file]) => {
      if (file.modifiedAt !== (await modifiedAt(file.uri))) {
        this.following.add(key);
      }
    });
  }
}

const openFindingsOf = memoize(({ findings }: EditorReview) => new Set(findings));

function modifiedAt(uri: vscode.Uri): Promise<number | undefined> {
  return stat(uri.fsPath).then(
    (stats) => stats.mtimeMs,
    () => undefined,
  );
}
