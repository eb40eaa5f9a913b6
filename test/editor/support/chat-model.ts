import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually } from "./eventually";

export interface ChatModelOptions {
  /** Each request is posted to `<baseUrl>/chat/completions`. */
  baseUrl: string;
  maxInputTokens?: number;
}

/** Host tests: makes `vscode.lm` offer one model, whose answers come from the test's own server. */
export async function enableChatModel(options: ChatModelOptions): Promise<void> {
  await configure(options, 1);
}

export async function disableChatModel(): Promise<void> {
  await configure(undefined, 0);
}

async function configure(options: ChatModelOptions | undefined, expectedModels: number): Promise<void> {
  await vscode.workspace.getConfiguration("fixture").update("chatModel", options, vscode.ConfigurationTarget.Global);
  await eventually(async () => {
    assert.equal((await vscode.lm.selectChatModels({ vendor: "fixture" })).length, expectedModels);
  });
}
