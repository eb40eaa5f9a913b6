import * as vscode from "vscode";
import { globsOf, isExclusion, matchesOf, TAGS, type SourceRange } from "../../core/rules";
import { describeMatches } from "./match-text";
import { rangeOf } from "./range";
import type { RulesFile, RulesFiles } from "./rules-files";

export function registerHovers(files: RulesFiles): vscode.Disposable {
  return vscode.languages.registerHoverProvider(files.selector, {
    provideHover: (document, position) => hoverAt(files.read(document), position),
  });
}

function hoverAt({ parsed, paths }: RulesFile, position: vscode.Position): vscode.Hover | undefined {
  const isHere = (range: SourceRange) => rangeOf(range).contains(position);
  const tag = parsed.tags.find(isHere);
  if (tag) {
    const text = new vscode.MarkdownString(`\`${tag.name}\`\n\n`).appendMarkdown(TAGS[tag.name].meaning());
    return new vscode.Hover(text, rangeOf(tag));
  }

  const written = parsed.globs.find(isHere);
  const heading = parsed.headings.find(({ line }) => line === written?.line);
  if (!written || !paths || (heading && globsOf(heading, "", paths).length === 0)) {
    return undefined;
  }
  // For an exclusion, these are the files that it leaves out.
  const matches = matchesOf([isExclusion(written.glob) ? written.glob.slice(1) : written.glob], "", paths);
  return matches.count > 0 ? new vscode.Hover(describeMatches(matches), rangeOf(written)) : undefined;
}
