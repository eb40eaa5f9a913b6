import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { titleOf } from "../../core/report/wording";
import { registerCommands } from "../command";
import { plainMarkdown, plainText } from "../plain-text";
import type { Services } from "../services";
import type { LineThread } from "../comment-threads";
import { LIVE_SCHEME, openAt } from "../uris";
import type { FindingHint } from "./actions";
import { kindOf, type PlacedFinding } from "./placed";
import { uriOfEvidence } from "./reviewed-code";

/** The only command that a link in a thread can run. */
const OPEN_EVIDENCE = "kanzaki.openEvidence";

export function registerFindingThreads(
  services: Pick<Services, "log" | "placements" | "results" | "commentThreads">,
): vscode.Disposable {
  const { log, placements, results, commentThreads } = services;
  const changes = new vscode.EventEmitter<vscode.Uri>();
  /** The findings that the user last went to. Other open threads would push their line off the screen. */
  let visited: PlacedFinding[] = [];

  /** A pattern that is matched while typing gets none, or the text would jump under the cursor. */
  function threadsIn(uri: vscode.Uri): LineThread[] {
    const reviewed = placements.in(uri).filter(({ review }) => review);
    const isVisited = ({ finding }: PlacedFinding) => visited.some((it) => it.finding.id === finding.id);
    return reviewed.map((placed) => threadOf(placed, reviewed.length === 1 || isVisited(placed)));
  }

  function visit({ document, selection }: vscode.TextEditor): void {
    const here = placements.in(document.uri).filter(({ range }) => range.start.line === selection.start.line);
    if (here.length > 0) {
      const previous = visited;
      visited = here;
      [...previous, ...here].forEach(({ uri }) => changes.fire(uri));
    }
  }

  async function openEvidence({ root, path, line }: { root: string; path: string; line: number }): Promise<void> {
    const state = results.get(root);
    if (state) {
      const { command, arguments: args = [] } = openAt(uriOfEvidence(state, path), line);
      await vscode.commands.executeCommand(command, ...(args as unknown[]));
    }
  }

  return vscode.Disposable.from(
    commentThreads.add({ threadsIn, onDidChange: changes.event }),
    placements.onDidChange((uri) => {
      changes.fire(uri);
      // In the live diff, a file's findings arrive after the cursor.
      const editor = vscode.window.activeTextEditor;
      if (uri.scheme === LIVE_SCHEME && editor?.document.uri.scheme === LIVE_SCHEME) {
        visit(editor);
      }
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && visit(editor)),
    // A row, Problems and F8 move the cursor by a command. Typing and clicking in the text open nothing.
    vscode.window.onDidChangeTextEditorSelection(
      ({ kind, textEditor }) => kind === vscode.TextEditorSelectionChangeKind.Command && visit(textEditor),
    ),
    registerCommands(log, { [OPEN_EVIDENCE]: openEvidence }),
    changes,
  );
}

function threadOf(placed: PlacedFinding, isWanted: boolean): LineThread {
  const { root, finding, range, edited } = placed;
  const severity = finding.rule.severity === "error" ? t`Error` : t`Warning`;
  const comment = {
    author: { name: "Kanzaki" },
    label: edited ? t`edited, awaiting review` : severity,
    mode: vscode.CommentMode.Preview,
    body: bodyOf(placed),
  };
  return {
    key: `${finding.id} ${finding.rule.line} ${finding.line ?? finding.reason}`,
    line: range.start.line + 1,
    label: plainText(titleOf(finding)),
    contextValue: `${kindOf(placed)}${finding.defect ? ".defect" : ""}`,
    comments: [comment],
    canReply: false,
    isOpen: isWanted && !edited,
    hint: { root, finding } satisfies FindingHint,
  };
}

function bodyOf({ root, finding }: PlacedFinding): vscode.MarkdownString {
  const { reason, quote, removed, evidence = [] } = finding;
  const links = evidence.map(({ path, line, quote: cited }) => {
    // A bracket in a path would end the link.
    const argument = encodeURIComponent(JSON.stringify([{ root, path, line }])).replace(/[()]/g, "\\$&");
    const place = plainMarkdown(`${path}:${line}`);
    return `- [${place}](command:${OPEN_EVIDENCE}?${argument}) ${plainMarkdown(cited)}`;
  });
  const paragraphs = [
    plainMarkdown(reason),
    removed && quote ? plainMarkdown(t`Removed: ${quote}`) : "",
    links.join("\n"),
  ];
  const body = new vscode.MarkdownString(paragraphs.filter(Boolean).join("\n\n"));
  body.isTrusted = { enabledCommands: [OPEN_EVIDENCE] };
  return body;
}
