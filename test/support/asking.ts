import assert from "node:assert/strict";
import { once } from "node:events";
import { Asker } from "../../src/core/models/asker";
import type { Model, Prompt } from "../../src/core/models/model";
import { Fault, type ModelServer } from "./model-server";

export const PROMPT: Prompt = {
  system: "Judge the change.\nReply in JSON.",
  user: "The change",
  schema: {
    name: "verdicts",
    json: { type: "object", properties: { verdicts: { type: "array" } }, required: ["verdicts"] },
  },
};

export const CALL = { signal: new AbortController().signal, onActivity() {} };

/** The literal model's reply to it. */
export const ANSWER = '{"verdicts":[]}';

/** Resolves to the reply's text or to the `ModelError`, after the retries that a review would make. */
export function ask(model: Model, { user = PROMPT.user, signal }: { user?: string; signal?: AbortSignal } = {}): any {
  return new Asker(model, { requestLimit: 20, signal }).ask(
    () => ({ ...PROMPT, user }),
    (text) => (text.startsWith("{") ? text : undefined),
  );
}

/** Cancels once the request has reached the server, and resolves when its connection has closed. */
export async function assertHangsUpWhenCancelled(model: Model, server: ModelServer): Promise<void> {
  const cancel = new AbortController();
  let closed;
  server.script = () =>
    new Fault((response) => {
      closed = once(response, "close");
      cancel.abort();
    });
  await assert.rejects(ask(model, cancel), { name: "AbortError" });
  await closed;
}
