import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Answer } from "../../core/scars";
import { answerText } from "../../core/scars/answer-wording";
import { oneLine } from "../../core/text/printable";
import { registerCommands } from "../command";
import { plainText } from "../plain-text";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { askText } from "./ask-wording";
import { withUndo, type ScarServices } from "./change";
import { unsavedDocument } from "./documents";

/** The scheme of the two sides of an answer's diff. It is in package.json too. */
const SCHEME = "kanzaki-answer";

/** Names an answer to a command. */
export interface AnswerHint {
  root: string;
  answerId: string;
}

type Side = AnswerHint & { side: "then" | "now" };

/** `selected` gives the answer that is selected in the Scars view. */
export function registerAnswers(
  services: ScarServices & Pick<Services, "log">,
  selected: () => Partial<AnswerHint> | undefined,
): vscode.Disposable {
  const { log, repositories, scars, thread } = services;
  const changes = new vscode.EventEmitter<vscode.Uri>();

  /** Without a hint, the latest answer. */
  function find({ root, answerId }: Partial<AnswerHint> = {}) {
    const all = repositories.withGit().flatMap((it) => {
      const repository = repositories.repositoryAt(it);
      return repository ? (scars.inRepository(it)?.answered ?? []).map((answer) => ({ repository, answer })) : [];
    });
    const [found] = all
      .filter(({ repository, answer }) => !answerId || (repository.root === root && answer.id === answerId))
      .sort((a, b) => (b.answer.resolvedAt ?? "").localeCompare(a.answer.resolvedAt ?? ""));
    if (!found) {
      throw new Error(t`There is no such answer. Choose one in the Scars view.`);
    }
    return found;
  }

  async function showChange(hint: AnswerHint): Promise<void> {
    const { path, line, change } = find(hint).answer;
    const file = uriOf(hint.root, path);
    const side = (name: Side["side"]) => file.with({ scheme: SCHEME, query: JSON.stringify({ ...hint, side: name }) });
    const options = { selection: new vscode.Range(line - 1, 0, line - 1, 0), preserveFocus: true };
    const title = t`${posix.basename(path)} (since the scar)`;
    await (change
      ? vscode.commands.executeCommand("vscode.diff", side("then"), side("now"), title, options)
      : vscode.commands.executeCommand("vscode.open", file, options));
  }

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { root, answerId, side } = JSON.parse(uri.query) as Side;
    const repository = repositories.repositoryAt(root);
    const code = repository && (await thread.run("codeThenAndNow", { repository, id: answerId }));
    return code?.[side].join("\n") ?? "";
  }

  /** A row's button passes the row, and a key in the view passes "selected". Otherwise the diff in front counts. */
  async function reopen(from?: Partial<AnswerHint> | "selected"): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const inDiff = uri?.scheme === SCHEME ? (JSON.parse(uri.query) as Side) : undefined;
    const { repository, answer } = find(from === "selected" ? selected() : from?.answerId ? from : inDiff);
    const { path } = answer;
    if (unsavedDocument(repositories, { repository, path })) {
      throw new Error(t`${path} has unsaved edits. Save or discard them, and reopen the scar then.`);
    }
    const reply = await askText(promptFor(answer));
    if (reply !== undefined) {
      const scar = await thread.run("reopenScar", { repository, answer, reply });
      scars.announceNew({ root: repository.root, ...withUndo(services, repository, scar) });
      scars.invalidate(repository.root, [path]);
      await scars.refresh(repository.root);
    }
  }

  return vscode.Disposable.from(
    registerCommands(log, { "kanzaki.showAnswer": showChange, "kanzaki.reopenScar": reopen }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent,
      onDidChange: changes.event,
    }),
    scars.onDidChange(() => {
      vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === SCHEME).forEach(({ uri }) => changes.fire(uri));
    }),
    changes,
  );
}

function promptFor(answer: Answer): vscode.InputBoxOptions {
  return { title: t`Reopen the Scar at ${answer.path}:${answer.line}`, prompt: plainText(oneLine(answerText(answer))) };
}
