import { posix } from "node:path";
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import type { Answer } from "../../core/scars";
import { answerText } from "../../core/scars/answer-wording";
import { messageOf } from "../../core/system/error";
import { oneLine } from "../../core/text/printable";
import { registerCommands } from "../command";
import type { LineThread } from "../comment-threads";
import { plainText } from "../plain-text";
import type { Services } from "../services";
import { uriOf } from "../uris";
import { askText } from "./ask-wording";
import { withUndo, type ScarServices } from "./change";
import { fileOf, unsavedDocument } from "./documents";
import { answerThread, answerThreads, type AnswerHint } from "./threads";

/** The scheme of the two sides of an answer's diff. It is in package.json too. */
const SCHEME = "kanzaki-answer";

type Side = AnswerHint & { side: "then" | "now" };

/** `selected` gives the answer that is selected in the Scars view. */
export function registerAnswers(
  services: ScarServices & Pick<Services, "commentThreads" | "log">,
  selected: () => Partial<AnswerHint> | undefined,
): vscode.Disposable {
  const { commentThreads, log, repositories, scars, thread } = services;
  const changes = new vscode.EventEmitter<vscode.Uri>();
  const threadChanges = new vscode.EventEmitter<vscode.Uri>();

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

  async function showChange({ root, answerId }: AnswerHint): Promise<void> {
    const hint = { root, answerId };
    const { answer } = find(hint);
    const { path, change } = answer;
    const line = change?.lineInCode ?? answer.line;
    const file = uriOf(root, path);
    // The answer is read in the diff's thread or, with no diff, in the file's.
    scars.setUnread(answer, !change);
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

  function threadsIn(uri: vscode.Uri): LineThread[] {
    if (uri.scheme === SCHEME) {
      const { root, answerId, side } = JSON.parse(uri.query) as Side;
      const answer = side === "now" && scars.inRepository(root)?.answered.find(({ id }) => id === answerId);
      const line = answer && answer.change?.lineInCode;
      return line ? [{ ...answerThread(root, answer, true), line, contextValue: "answerInDiff" }] : [];
    }
    const hasAnswers = repositories.withGit().some((root) => scars.inRepository(root)?.answered.length);
    const file = hasAnswers && uri.scheme === "file" ? fileOf(repositories, uri) : undefined;
    return file ? answerThreads(scars, file.repository.root, file.path) : [];
  }

  /** A row's button passes the row, and a key in the view passes "selected". Otherwise the diff in front counts. */
  async function reopen(from?: Partial<AnswerHint> | "selected"): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const inDiff = uri?.scheme === SCHEME ? (JSON.parse(uri.query) as Side) : undefined;
    const { repository, answer } = find(from === "selected" ? selected() : from?.answerId ? from : inDiff);
    requireSaved(repository, answer);
    await sendReply(repository, answer, await askText(promptFor(answer)));
  }

  async function replyInThread({ thread: from, text }: vscode.CommentReply): Promise<void> {
    const { repository, answer } = find(from as Partial<AnswerHint>);
    await sendReply(repository, answer, text.trim() || undefined);
  }

  /** A reply that is refused comes back in an input box, with the reason, so that it need not be typed again. */
  async function sendReply(repository: Repository, answer: Answer, reply: string | undefined): Promise<void> {
    if (reply === undefined) {
      return;
    }
    try {
      requireSaved(repository, answer);
      const scar = await thread.run("reopenScar", { repository, answer, reply });
      scars.announceNew({ root: repository.root, ...withUndo(services, repository, scar) });
    } catch (error) {
      const again = await askText({ ...promptFor(answer), prompt: plainText(messageOf(error)), value: oneLine(reply) });
      return sendReply(repository, answer, again);
    }
    scars.invalidate(repository.root, [answer.path]);
    await scars.refresh(repository.root);
  }

  function requireSaved(repository: Repository, { path }: Answer): void {
    if (unsavedDocument(repositories, { repository, path })) {
      throw new Error(t`${path} has unsaved edits. Save or discard them, and reopen the scar then.`);
    }
  }

  return vscode.Disposable.from(
    registerCommands(log, {
      "kanzaki.showAnswer": showChange,
      "kanzaki.reopenScar": reopen,
      "kanzaki.replyToAnswer": replyInThread,
      "kanzaki.markAnswerRead": (hint: AnswerHint) => scars.setUnread(find(hint).answer, false),
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent,
      onDidChange: changes.event,
    }),
    commentThreads.add({ threadsIn, onDidChange: threadChanges.event }),
    scars.onDidChange(() => {
      for (const { uri } of vscode.workspace.textDocuments) {
        threadChanges.fire(uri);
        if (uri.scheme === SCHEME) {
          changes.fire(uri);
        }
      }
    }),
    threadChanges,
    changes,
  );
}

function promptFor(answer: Answer): vscode.InputBoxOptions {
  return { title: t`Reopen the Scar at ${answer.path}:${answer.line}`, prompt: plainText(oneLine(answerText(answer))) };
}
