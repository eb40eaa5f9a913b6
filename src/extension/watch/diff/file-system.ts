import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { LIVE_SCHEME } from "../../uris";
import { documentOf, sideOf, uriOfSide, type Side } from "./sides";

/** Makes VS Code read the text as UTF-8, whatever `files.encoding` says. */
const BOM = "\uFEFF";

/**
 * Serves the two sides of the diff as read-only files. A content provider would be shorter, but VS Code can take
 * seconds to swap one of its texts for an unrelated one, and does not restore its tab after a reload.
 */
export class LiveFileSystem implements vscode.Disposable {
  private readonly texts = { before: "", after: "" };
  private mtime = Date.now();
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly provider = vscode.workspace.registerFileSystemProvider(
    LIVE_SCHEME,
    {
      onDidChangeFile: this.changes.event,
      watch: () => vscode.Disposable.from(),
      stat: (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: this.mtime, size: this.read(uri).length }),
      readFile: (uri) => this.read(uri),
      readDirectory: () => [],
      createDirectory: refuse,
      writeFile: refuse,
      delete: refuse,
      rename: refuse,
    },
    { isCaseSensitive: true, isReadonly: new vscode.MarkdownString(t`Press e to edit the file, or ? for the keys.`) },
  );

  /** Resolves once the side's document has the text, or at once if the diff is closed. */
  async write(side: Side, text: string): Promise<void> {
    this.texts[side] = displayText(text);
    const document = documentOf(side);
    if (document && document.getText().replaceAll("\r\n", "\n") !== this.texts[side]) {
      // VS Code reads a file again only if its mtime has advanced.
      this.mtime++;
      this.changes.fire([{ type: vscode.FileChangeType.Changed, uri: uriOfSide(side) }]);
      await nextChangeOf(document);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.provider, this.changes).dispose();
  }

  /** Any other URI is one that `languageOf` made. Its text is its query. */
  private read(uri: vscode.Uri): Buffer {
    const side = sideOf(uri);
    return Buffer.from(BOM + (side ? this.texts[side] : uri.query));
  }
}

/**
 * A text that VS Code shows unchanged, with the line numbers that git gives it. VS Code would end a line at a lone
 * carriage return, take a NUL as the sign of a binary file, and drop a BOM.
 */
function displayText(text: string): string {
  return Buffer.from(text)
    .toString()
    .replaceAll("\r\n", "\n")
    .replaceAll("\r", "␍")
    .replaceAll("\0", "␀")
    .replace(/^\uFEFF+/, "");
}

function nextChangeOf(document: vscode.TextDocument): Promise<void> {
  const { version } = document;
  return new Promise((resolve) => {
    const check = () => {
      if (document.version !== version || document.isClosed) {
        listeners.dispose();
        resolve();
      }
    };
    const listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(check),
      vscode.workspace.onDidCloseTextDocument(check),
    );
  });
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
