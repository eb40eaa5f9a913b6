import * as z from "zod/mini";
import { ModelError } from "../../../models/model";
import type { Rule, Reach } from "../../../rules";
import { packTightly } from "../../requests/pack";
import { byId, rulesOf } from "../../requests/prompt";
import type { Question } from "../../requests/question";
import type { Session } from "../../requests/session";
import { reachTask } from "./tasks";

/** Each rule's reach: from its tag, or else from the model, once for each text. In doubt it is the whole change. */
export async function findReaches(rules: Rule[], session: Session): Promise<Map<Rule, Reach>> {
  const reaches = new Map(rules.map((rule) => [rule, rule.reach ?? "change"]));
  const note = (answers: Map<Question, Reach>) => answers.forEach((reach, { rule }) => reaches.set(rule, reach));
  const questions = rules
    .filter((rule) => !rule.reach)
    .map((rule): Question => ({ rule, reach: "change", listings: [], references: [], background: [], unlisted: "" }));

  await session.askEach(reachTask, questions, {
    answerShape: z.enum(["file", "change"]),
    toBatches: (open) => packTightly(open, session),
    onCached: note,
    onReply(reply, batch, remember) {
      if (!(reply instanceof ModelError)) {
        const perFile = new Set(reply.perFile.map((id) => byId(rulesOf(batch), id)));
        note(remember(new Map(batch.map((it) => [it, perFile.has(it.rule) ? "file" : "change"]))));
      }
    },
  });
  return reaches;
}
