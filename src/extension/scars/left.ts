import * as vscode from "vscode";

/** Fires for each scar that is left from an editor or a finding, so that the live view can undo it. */
export const scarsLeft = new vscode.EventEmitter<{ root: string; path: string; id: string; undo(): Promise<void> }>();
