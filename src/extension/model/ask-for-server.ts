import { t } from "@vscode/l10n";
import * as vscode from "vscode";
import { parseChoices, parseUrl } from "../../core/models/choices";
import type { Credentials } from "../../core/models/credentials";
import { listModels, type Server } from "../../core/models/local/queries";
import { plainText } from "../plain-text";
import { withCancellableProgress } from "../progress";
import { askFor } from "./ask-for";

/** Starts from the login in effect. Its key and its other values are kept only for the same address. */
export async function askForServer(current: Credentials | undefined): Promise<Credentials | undefined> {
  const title = t`Local or compatible server`;
  const value = current?.baseUrl ?? "http://localhost:11434/v1";
  const address = { title, prompt: t`The base URL of its Chat Completions API.`, value };
  const baseUrl = await askFor(address, (text) => parseUrl(text.trim()));
  if (!baseUrl) {
    return undefined;
  }
  const kept = baseUrl === current?.baseUrl ? current : undefined;

  const model = await askForName(title, { url: baseUrl, apiKey: kept?.apiKey }, kept?.model);
  if (!model) {
    return undefined;
  }

  const prompt = t`Its key. Leave this empty if it needs none.`;
  const key = await askFor({ title, prompt, password: true, value: kept?.apiKey }, (apiKey) =>
    parseChoices({ apiKey }),
  );
  return key && { provider: "openai", ...kept, baseUrl, model, apiKey: key.apiKey };
}

async function askForName(title: string, server: Server, current: string | undefined): Promise<string | undefined> {
  const models = await withCancellableProgress(t`Asking the server for its models…`, (signal) =>
    listModels({ ...server, signal }),
  );
  if (!models) {
    return undefined;
  }
  const type = () => askFor({ title, prompt: t`The model's name on that server.`, value: current }, requireName);
  if (models.length === 0) {
    return type();
  }

  const items = models
    .map(({ name }) => ({ label: plainText(name), name }))
    .sort((a, b) => Number(b.name === current) - Number(a.name === current));
  const other = { label: t`Another name…`, name: undefined, alwaysShow: true };
  const options = { title, placeHolder: t`The server's models`, ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick([...items, other], options);
  return picked && (picked.name ?? type());
}

function requireName(text: string): string {
  const { model } = parseChoices({ model: text });
  if (!model) {
    throw new Error(t`A server needs the name of its model.`);
  }
  return model;
}
