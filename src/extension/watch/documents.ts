import * as vscode from "vscode";
import type { Shown } from "../../core/live/live";
import { languageOf } from "./language";
import { LIVE_SCHEME } from "./names";
import { documentOf, sideOf, SIDES, uriOfSide, type Side } from "./sides";
import { stepTowards, withGitsLines } from "./texts";

const MANY_LINES = 1000;

/** The read-only texts on the two sides of the diff. */
export class Documents implements vscode.Disposable {
  private readonly texts = { before: "", after: "" };
  /** The path whose language each document was given. */
  private readonly coloured = new WeakMap<vscode.TextDocument, string>();
  private readonly changes = {
    before: new vscode.EventEmitter<vscode.Uri>(),
    after: new vscode.EventEmitter<vscode.Uri>(),
  };
  /** One for each side, since a provider's updates go one at a time, and the sides must not lie far apart. */
  private readonly providers = SIDES.map((own) =>
    vscode.workspace.registerTextDocumentContentProvider(LIVE_SCHEME, {
      onDidChange: this.changes[own].event,
      provideTextDocumentContent: (uri) => {
        const side = sideOf(uri);
        return side ? this.texts[side] : uri.query;
      },
    }),
  );

  /**
   * Resolves when that side reads as `shown`, and says whether that is final or takes one more call. Wait for it, since
   * the editor drops an update for a newer one, and a stream of writes would starve it.
   */
  async fill(side: Side, shown: Shown | undefined): Promise<boolean> {
    const wanted = withGitsLines(shown?.position.file[side] ?? "");
    const document = documentOf(side);
    const held = document ? withGitsLines(document.getText()) : wanted;
    this.texts[side] = held === wanted ? wanted : stepTowards(wanted, held, side);
    if (document && held !== wanted) {
      this.changes[side].fire(uriOfSide(side));
      await changeOf(document);
    }
    return this.texts[side] === wanted;
  }

  /** Gives both sides the file's language, once for each file, so that the user may choose another. */
  async colour(shown: Shown | undefined): Promise<void> {
    const path = shown?.position.file.path ?? "";
    const documents = SIDES.flatMap((side) => documentOf(side) ?? []);
    const waiting = documents.filter((it) => this.coloured.get(it) !== path);
    if (waiting.length > 0) {
      waiting.forEach((it) => this.coloured.set(it, path));
      const language = await languageOf(shown);
      const wrong = waiting.filter((it) => it.languageId !== language);
      await Promise.all(wrong.map((it) => vscode.languages.setTextDocumentLanguage(it, language)));
    }
  }

  /** Wrapping a long text takes a second, which is wasted if only the language of the file before it wraps. */
  async stopWrappingFor(shown: Shown | undefined): Promise<void> {
    const [file, document] = [shown?.position.file, documentOf("after")];
    if (
      file &&
      document &&
      file.lineCount > MANY_LINES &&
      this.coloured.get(document) !== file.path &&
      wraps(document)
    ) {
      // Plain text spares the editor colouring the old text in the new language.
      await this.colour(wraps({ languageId: "plaintext" }) ? shown : undefined);
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.providers, ...Object.values(this.changes)).dispose();
  }
}

function wraps(scope: vscode.ConfigurationScope): boolean {
  return vscode.workspace.getConfiguration("editor", scope).get("wordWrap") !== "off";
}

function changeOf(document: vscode.TextDocument): Promise<void> {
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
