import { join } from "node:path";
import * as vscode from "vscode";
import type { Live, Shown } from "../../core/live/live";
import { LIVE_SCHEME } from "./names";

export type Side = "before" | "after";

/** It has the file's path, so a scar's chord finds the file. With nothing to show, an empty diff takes the keys. */
export function uriOfSide(shown: Shown | undefined, side: Side): vscode.Uri {
  const query = [side, shown?.operation?.id].filter(Boolean).join(".");
  const path = shown ? join(shown.root, shown.position.file.path) : "/";
  return vscode.Uri.file(path).with({ scheme: LIVE_SCHEME, query });
}

export function sideOf(uri: vscode.Uri, shown: Shown | undefined): Side | undefined {
  return (["before", "after"] as const).find((side) => uri.toString() === uriOfSide(shown, side).toString());
}

/** A text on its way to a document, which had `version` when it was sent. */
interface Update {
  shown: Shown | undefined;
  text: string;
  version: number;
}

/** The read-only texts on the two sides of the diff. */
export class Documents {
  private readonly updates = new WeakMap<vscode.TextDocument, Update>();

  constructor(
    private readonly live: Live,
    private readonly changes: vscode.EventEmitter<vscode.Uri>,
  ) {}

  provide(uri: vscode.Uri): string {
    const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === uri.toString());
    return (document && this.updates.get(document))?.text ?? this.textOf(uri);
  }

  /**
   * Sends a side of the diff its newest text, and returns what it holds now, if that is known. One text is on its way
   * at a time, since the editor drops an update for a newer one, and a stream of writes would starve it.
   */
  update(document: vscode.TextDocument): Pick<Update, "shown"> | undefined {
    const last = this.updates.get(document);
    if (last?.version === document.version) {
      return undefined;
    }
    const next = { shown: this.live.shown, text: this.textOf(document.uri), version: document.version };
    if (document.getText().replaceAll("\r\n", "\n") === next.text) {
      this.updates.delete(document);
      return next;
    }
    this.updates.set(document, next);
    this.changes.fire(document.uri);
    return last;
  }

  /** Empty for a diff that the view has left, which is about to be replaced. */
  private textOf(uri: vscode.Uri): string {
    const { shown } = this.live;
    const side = sideOf(uri, shown);
    return shown && side ? withGitsLines(shown.position.file[side]) : "";
  }
}

/** The editor would end a line at a lone carriage return, where git does not, and would drop a second BOM. */
function withGitsLines(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "␍")
    .replace(/^\uFEFF+/, "");
}
