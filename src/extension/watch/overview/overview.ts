import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { printable } from "../../../core/text/printable";
import { baselineLabel, totalsLabel, unreadLabel, type Live } from "../../../core/watch";
import type { WorktreeList } from "../../../core/worktrees/worktree-list";
import { Batch } from "../../batch";
import { plainText } from "../../plain-text";
import type { Services } from "../../services";
import { idOf } from "../diff/live-diff";
import { findingsOn } from "../findings";
import type { LiveList } from "./list";
import { fileRow, operationRow, worktreeRow } from "./rows";

/** A burst of writes rebuilds the list only this often. */
const REDRAW_MS = 100;

/**
 * Sums up the changes in the list and the status bar. Both show the warning after a branch switch. It is no
 * notification, since the API cannot take one back when it stops being true.
 */
export class Overview implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("kanzaki.live", vscode.StatusBarAlignment.Left, 1);
  private readonly drawing: Batch;
  private readonly list: LiveList;
  private readonly results: Services["results"];
  private listed: unknown[] = [];
  private wasFollowing: boolean | undefined;

  constructor(
    private readonly live: Live,
    private readonly worktrees: WorktreeList,
    { list, log, results }: Pick<Services, "log" | "results"> & { list: LiveList },
  ) {
    this.list = list;
    this.results = results;
    this.drawing = new Batch(REDRAW_MS, () => this.redraw(), log);
    this.item.name = t`Kanzaki Live View`;
    this.item.command = "kanzaki.live.show";
    setContext("watching", true);
  }

  draw(): void {
    this.drawing.add();
  }

  dispose(): void {
    this.drawing.dispose();
    this.item.dispose();
    this.list.setRows([]);
    this.list.setHeading({ title: t`Changes`, description: undefined, message: undefined });
    setContext("watching", false);
  }

  private redraw(): void {
    const { watch, stream, isStream, isFollowing, warning, shown } = this.live;
    const { files, seen, baseline } = watch.state;
    const { operations } = stream.state;
    const { root } = watch.repository;
    const { summaries } = this.worktrees;
    const review = this.results.get(root);

    const listed = isStream ? [summaries, operations] : [summaries, files, seen, review?.findings];
    if (listed.some((part, index) => part !== this.listed[index])) {
      this.listed = listed;
      const rows = isStream
        ? operations.map((it) => operationRow(root, it))
        : files.map((it) => fileRow(root, it, seen, findingsOn(review, it)));
      this.list.setRows(summaries.length > 0 ? summaries.map((it) => worktreeRow(it, rows)) : rows);
    }
    this.list.select(idOf(shown));

    const since = t`Baseline: ${baselineLabel(baseline)}`;
    const empty = isStream
      ? t`No operations yet. They come from an agent's hooks, which Connect Agent sets up.`
      : t`No changes yet.`;
    this.list.setHeading({
      title: isStream ? t`Stream` : t`Changes`,
      description: `${totalsLabel(watch.state)} · ${baselineLabel(baseline)}`,
      message: warning ? plainText(warning) : shown ? undefined : empty,
    });

    const mode = isFollowing ? `$(eye) ${t`Following`}` : `$(debug-pause) ${t`Paused`}`;
    const branch = summaries.find(({ isCurrent }) => isCurrent)?.branch;
    const name = shown && posix.basename(shown.position.file.path);
    const parts = [branch, totalsLabel(watch.state), unreadLabel(watch.state), name].flatMap((it) =>
      it ? printable(it) : [],
    );
    const text = [mode, ...parts.map((part) => part.replaceAll("$(", "\\$("))].join(" · ");
    this.item.text = warning ? `${text} $(warning)` : text;
    this.item.tooltip = plainText(warning ?? since);
    this.item.backgroundColor = warning ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();

    if (isFollowing !== this.wasFollowing) {
      setContext("following", (this.wasFollowing = isFollowing));
    }
  }
}

function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `kanzaki.${key}`, value);
}
