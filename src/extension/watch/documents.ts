import * as vscode from "vscode";
import type { Live, Shown } from "../../core/live/live";
import { LIVE_SCHEME } from "./names";

export type Side = "before" | "after";

/** With nothing to show there is an empty diff, so that the keys still work. */
export function uriOfSide(shown: Shown | undefined, side: Side): vscode.Uri {
  const query = [side, shown?.operation?.id].filter(Boolean).join(".");
  return vscode.Uri.from({ scheme: LIVE_SCHEME, path: `/${shown?.position.file.path ?? ""}`, query });
}

export function isSameUri(one: vscode.Uri, other: vscode.Uri): boolean {
  return one.toString() === other.toString();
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

  /** A tab that a reload restored may show another file than the view is at. */
  private textOf(uri: vscode.Uri): string | undefined {
    const { shown, watch } = this.live;
    const side = uri.query.startsWith("before") ? "before" : "after";
    return isSameUri(uri, uriOfSide(shown, side))
      ? (shown?.position.file[side] ?? "")
      : watch.state.files.find(({ path }) => uri.query === side && uri.path === `/${path}`)?.[side];
  }
}

/** The editor would end a line at a lone carriage return, where git does not, and would drop a second BOM. */
function withGitsLines(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "␍")
    .replace(/^\uFEFF+/, "");
}
