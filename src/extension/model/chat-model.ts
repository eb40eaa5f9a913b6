// The editor's own models (`vscode.lm`), as a `Model`.
import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import type { Repository } from "../../core/git/repository";
import type { ModelSettings } from "../../core/models/choices";
import {
  describeSchema,
  ModelError,
  noModel,
  type CallOptions,
  type FailureKind,
  type Model,
  type Prompt,
  type Reply,
} from "../../core/models/model";
import { refusalIn } from "../../core/models/refusal";
import { editorVerdicts } from "../../core/setup/editor-verdicts";
import { messageOf } from "../../core/system/error";
import { oneLine } from "../../core/text/printable";

const ID_PREFIX = "vscode.lm";
const KINDS: [FailureKind, RegExp][] = [
  ["denied", /^(Blocked|NotFound) |ChatQuotaExceeded/],
  ["limited", /rate.?limit|too many requests/i],
  ["overflow", /token limit|context (length|window)|too (long|many tokens)/i],
];

/** Only for a user's action, because the first request asks for consent. */
export async function chatModel(settings: ModelSettings): Promise<Model> {
  const wanted = settings.model;
  const offered = await vscode.lm.selectChatModels();
  const chat = offered.find((it) => !wanted || [fullIdOf(it), it.id, it.family, it.name].includes(wanted));
  if (!chat) {
    return noModel(
      wanted && offered.length > 0
        ? t`The editor has no model named ${wanted}. Run Kanzaki: Choose Model to see those it has.`
        : t`The editor has no chat model. Sign in to one, or run Kanzaki: Choose Model.`,
    );
  }

  return {
    id: `${ID_PREFIX} ${chat.vendor} ${chat.id} ${chat.version}`,
    name: chat.name,
    contextTokens: Math.min(chat.maxInputTokens, settings.contextTokens ?? Infinity),
    // It may be billed per request, and one slot means the fewest requests.
    slots: 1,
    timeoutSeconds: settings.timeout ?? 120,
    ask: (prompt, call) =>
      ask(chat, prompt, call).catch((error: unknown) => {
        throw explain(error, chat.name);
      }),
  };
}

/** Two vendors may offer the same id, and code must go only to the one that the user chose. */
export function fullIdOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

/** Finds the cached verdicts of the chat model that last reviewed here, and never touches `vscode.lm`. */
export function lastChatModel(repository: Repository | undefined): Model {
  const last = editorVerdicts(repository);
  const unavailable = t`The model has not been asked yet.`;
  return last?.id.startsWith(ID_PREFIX) ? { ...last, unavailable } : noModel(unavailable);
}

async function ask(chat: vscode.LanguageModelChat, prompt: Prompt, call: CallOptions): Promise<Reply> {
  // The API has no system role and no schema option.
  const sent = [prompt.system, describeSchema(prompt), prompt.user].join("\n\n");
  const cancellation = new vscode.CancellationTokenSource();
  call.signal.addEventListener("abort", () => cancellation.cancel());

  const justification = t`Kanzaki sends your change and your rules to the model, to review them.`;
  const message = vscode.LanguageModelChatMessage.User(sent);
  const response = await chat.sendRequest([message], { justification }, cancellation.token);
  let text = "";
  // `response.text` leaves out thinking, which is a sign of life too.
  for await (const part of response.stream) {
    call.onActivity();
    text += part instanceof vscode.LanguageModelTextPart ? part.value : "";
  }

  const [inputTokens, outputTokens] = await Promise.all([chat.countTokens(sent), chat.countTokens(text)]);
  return { text, inputTokens, outputTokens };
}

function explain(error: unknown, name: string): ModelError {
  const detail = oneLine(messageOf(error)).slice(0, 300);
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  if (code === "NoPermissions") {
    return new ModelError("denied", t`Kanzaki may not use ${name}. Try again and allow it, or use another model.`);
  }
  const { clues, waitSeconds } = refusalIn(error);
  // Copilot tells its limits by the error's name.
  const signs = `${code} ${(error as Error).name} ${clues}`;
  const kind = KINDS.find(([, pattern]) => pattern.test(signs))?.[0] ?? "failed";
  return new ModelError(
    kind,
    t`${name} did not answer (${detail}). Try again later, or use another model.`,
    waitSeconds,
  );
}
