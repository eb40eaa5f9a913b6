import { Asker } from "../../src/core/models/asker";
import type { Model, Prompt } from "../../src/core/models/model";

export const PROMPT: Prompt = {
  system: "Judge the change.\nReply in JSON.",
  user: "The change",
  schema: {
    name: "verdicts",
    json: { type: "object", properties: { verdicts: { type: "array" } }, required: ["verdicts"] },
  },
};

/** The literal model's reply to it. */
export const ANSWER = '{"verdicts":[]}';

/** Resolves to the reply's text or to the `ModelError`, after the retries that a review would make. */
export function ask(model: Model, { user = PROMPT.user, signal }: { user?: string; signal?: AbortSignal } = {}): any {
  return new Asker(model, { requestLimit: 20, signal }).ask(
    () => ({ ...PROMPT, user }),
    (text) => (text.startsWith("{") ? text : undefined),
  );
}
