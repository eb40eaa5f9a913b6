import * as vscode from "vscode";
import { TAG_NAMES, TAGS, tagsAt, type TagName } from "../../core/rules";
import type { RulesFiles } from "./rules-files";

/** What may follow a tag's name: as the list shows it, and as a snippet. */
const ENDINGS: Partial<Record<TagName, [shown: string, snippet: string][]>> = {
  "@state": [
    ["", ""],
    ["(globs)", "(${1:globs})"],
  ],
  "@forbid": [["(/pattern/)", "(/${1:pattern}/)"]],
  "@when": [["(/pattern/)", "(/${1:pattern}/)"]],
};

export function registerCompletion({ selector }: RulesFiles): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider(selector, { provideCompletionItems }, "!", "@", "！", "＠");
}

function provideCompletionItems(document: vscode.TextDocument, { line, character }: vscode.Position) {
  const { text } = document.lineAt(line);
  const { names, start, end } = tagsAt(text, character);
  const gap = /\s/.test(text.charAt(end)) ? "" : " ";
  const hasBracket = /[(（]/.test(text.charAt(end));
  // The list is filtered by what was typed, and a Japanese keyboard types the sign full-width.
  const wideSigns = /[！＠]/.test(text.charAt(start)) ? { "!": "！", "@": "＠" } : undefined;

  return names.flatMap((name) =>
    ((hasBracket ? undefined : ENDINGS[name]) ?? [["", ""]]).map(([shown, snippet]) => {
      const item = new vscode.CompletionItem({ label: name, detail: shown }, vscode.CompletionItemKind.Keyword);
      item.insertText = new vscode.SnippetString(hasBracket ? name : `${name}${snippet}${gap}`);
      item.range = new vscode.Range(line, start, line, end);
      item.filterText = name.replace(/[!@]/, (sign) => wideSigns?.[sign as "!" | "@"] ?? sign);
      item.sortText = `${TAG_NAMES.indexOf(name)}${shown}`;
      item.documentation = TAGS[name].meaning();
      return item;
    }),
  );
}
