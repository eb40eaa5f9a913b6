import * as vscode from "vscode";
import type { Shown } from "../../../core/watch";
import { answerThreads } from "../../scars/threads";
import type { Services } from "../../services";
import { sideOf, uriOfSide } from "./sides";

/** Gives the diff the threads of its file's answers. An operation's diff gets none, since its lines are older. */
export class DiffAnswers implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly parts: vscode.Disposable;
  private shown: Shown | undefined;

  constructor({ commentThreads, scars }: Pick<Services, "commentThreads" | "scars">) {
    const threadsIn = (uri: vscode.Uri) => {
      const { shown } = this;
      const isCurrentText = shown && !shown.operation && sideOf(uri) === "after";
      return isCurrentText ? answerThreads(scars, shown.root, shown.position.file.path) : [];
    };
    this.parts = vscode.Disposable.from(
      commentThreads.add({ threadsIn, onDidChange: this.changes.event }),
      scars.onDidChange(() => this.changes.fire(uriOfSide("after"))),
      this.changes,
    );
  }

  draw(shown: Shown | undefined): void {
    const hasChanged = shown?.position.file !== this.shown?.position.file;
    this.shown = shown;
    if (hasChanged) {
      this.changes.fire(uriOfSide("after"));
    }
  }

  dispose(): void {
    this.draw(undefined);
    this.parts.dispose();
  }
}
