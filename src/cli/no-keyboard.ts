import { KanzakiError } from "../core/system/error";

/** Call it once input has turned out to be missing. The editor's executable on Windows gets none from a terminal. */
export function refuseIfEditorHasNoKeyboard(): void {
  if (process.platform === "win32" && process.versions.electron !== undefined) {
    throw new KanzakiError(
      "bad-input",
      "On Windows, this command needs Node to read the keyboard. Install Node, and restart the editor.",
    );
  }
}
