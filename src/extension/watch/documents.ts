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

/** The read-only texts on the two sides of the diff. */
export class Documents {
  private readonly served = new WeakMap<vscode.TextDocument, string>();

  constructor(
    private readonly live: Live,
    private readonly changes: vscode.EventEmitter<vscode.Uri>,
  ) {}

  provide(uri: vscode.Uri): string {
    return withGitsLines(this.textOf(uri) ?? "");
  }

  /** Whether its lines are those that the view counts in. If they are not, they are on their way. */
  update(document: vscode.TextDocument): boolean {
    const text = this.textOf(document.uri);
    if (text === undefined) {
      return false;
    }
    if (document.getText().replaceAll("\r\n", "\n") === withGitsLines(text)) {
      this.served.delete(document);
      return true;
    }
    if (this.served.get(document) !== text) {
      this.served.set(document, text);
      this.changes.fire(document.uri);
    }
    return false;
  }

  /** Nothing for a diff that the view has left, which is about to be replaced. */
  private textOf(uri: vscode.Uri): string | undefined {
    const { shown } = this.live;
    const side = sideOf(uri, shown);
    return side && (shown?.position.file[side] ?? "");
  }
}

/** The editor would end a line at a lone carriage return, where git does not, and would drop a second BOM. */
function withGitsLines(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "␍")
    .replace(/^\uFEFF+/, "");
}
