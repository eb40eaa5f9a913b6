import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Scar } from "../../core/scars";
import { SCAR_KINDS, type ScarKind } from "../../core/scars/marker";
import { printable } from "../../core/text/printable";
import { Batch } from "../batch";
import { wholeLine } from "../findings/placed";
import type { Services } from "../services";
import { APPEARANCE, notesOn, shownLine } from "./appearance";
import type { ScarHint } from "./commands";
import { fileOf } from "./documents";

interface ShownScar {
  scar: Scar;
  range: vscode.Range;
  actions: vscode.Command[];
}

/** Shows each scar in its file: a tinted line, a mark in the overview ruler, a CodeLens and a hover. */
export function registerScarDecorations(services: Pick<Services, "log" | "repositories" | "scars">): vscode.Disposable {
  const { log, repositories, scars } = services;
  const types = new Map(SCAR_KINDS.map((kind) => [kind, decorationTypeOf(kind)]));

  async function scarsShownIn(document: vscode.TextDocument): Promise<ShownScar[]> {
    const root = fileOf(repositories, document.uri)?.repository.root;
    if (root === undefined) {
      return [];
    }
    return (await scars.inDocument(document)).map((scar) => {
      const hint: ScarHint = { root, path: scar.path, scarId: scar.id };
      const actions = [
        { title: t`Resolve`, command: "kanzaki.resolveScar", arguments: [hint] },
        { title: t`Edit`, command: "kanzaki.editScar", arguments: [hint] },
        { title: t`Make This a Rule`, command: "kanzaki.makeRule", arguments: [hint] },
      ];
      return { scar, actions, range: document.validateRange(wholeLine(shownLine(scar))) };
    });
  }

  async function decorate(document: vscode.TextDocument): Promise<void> {
    const { version } = document;
    const shown = await scarsShownIn(document);
    // If the text changed meanwhile, these lines are out of date. That change has queued another run.
    const editors = document.version === version ? editorsOf(document) : [];
    for (const [kind, type] of types) {
      const decorations = shown.filter(({ scar }) => scar.kind === kind).map(decorationOf);
      editors.forEach((editor) => editor.setDecorations(type, decorations));
    }
  }

  const decorating = new Batch(30, decorate, log);
  const redraw = (document: vscode.TextDocument) =>
    document.uri.scheme === "file" && editorsOf(document).length > 0 && decorating.add(document);
  const redrawAll = () => vscode.window.visibleTextEditors.forEach(({ document }) => redraw(document));
  const provideCodeLenses = async (document: vscode.TextDocument) => (await scarsShownIn(document)).flatMap(lensesOf);

  return vscode.Disposable.from(
    scars.onDidChange(redrawAll),
    vscode.window.onDidChangeVisibleTextEditors(redrawAll),
    vscode.workspace.onDidChangeTextDocument(({ document }) => redraw(document)),
    vscode.languages.registerCodeLensProvider(
      { scheme: "file" },
      { provideCodeLenses, onDidChangeCodeLenses: scars.onDidChange },
    ),
    decorating,
    ...types.values(),
  );
}

function editorsOf(document: vscode.TextDocument): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
}

function decorationTypeOf(kind: ScarKind): vscode.TextEditorDecorationType {
  const color = new vscode.ThemeColor(APPEARANCE[kind].color);
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor(`kanzaki.${kind}ScarBackground`),
    borderColor: color,
    borderStyle: "solid",
    borderWidth: "0 0 0 2px",
    overviewRulerColor: color,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    after: { color, fontStyle: "italic", margin: "0 0 0 2em" },
    light: { after: { color: new vscode.ThemeColor("editor.foreground") } },
  });
}

/** The hover has the actions too, because diff editors show no CodeLens by default. */
function decorationOf({ scar, range, actions }: ShownScar): vscode.DecorationOptions {
  const words = `${APPEARANCE[scar.kind].name()}: ${printable(scar.text)}`;
  const links = new vscode.MarkdownString(actions.map(linkTo).join(" | "));
  links.isTrusted = { enabledCommands: actions.map(({ command }) => command) };
  const hoverMessage = [new vscode.MarkdownString().appendCodeblock(words, "plaintext"), links];
  return { range, hoverMessage, renderOptions: scar.comment ? undefined : { after: { contentText: words } } };
}

function linkTo({ title, command, arguments: args }: vscode.Command): string {
  // A bracket in a file's name would end the link.
  const query = encodeURIComponent(JSON.stringify(args)).replaceAll("(", "%28").replaceAll(")", "%29");
  return `[${title}](command:${command}?${query})`;
}

function lensesOf({ scar, range, actions }: ShownScar): vscode.CodeLens[] {
  const notes = notesOn(scar).map((title) => ({ title, command: "" }));
  return [...actions, ...notes].map((command) => new vscode.CodeLens(range, command));
}
