import * as z from "zod/mini";
import { ModelError } from "../models/model";
import type { Rule } from "../rules/rule";
import type { Reach } from "../rules/tags";
import { pack } from "./pack";
import { byId, rulesOf } from "./prompt";
import type { Question } from "./question";
import type { Session } from "./session";
import { reachTask } from "./tasks";

const reachShape = z.enum(["file", "change"]);

/** Each rule's reach: from its tag, or else from the model, once for each text. In doubt it is the whole change. */
export async function findReaches(rules: Rule[], session: Session): Promise<Map<Rule, Reach>> {
  const reaches = new Map<Rule, Reach>();
  const unknown: Question[] = [];
  for (const rule of rules) {
    const question: Question = { rule, reach: "change", listings: [], references: [], context: [], unlisted: "" };
    const known = rule.reach ?? session.cache.get(session.keyOf(reachTask, question), reachShape);
    reaches.set(rule, known ?? "change");
    if (!known) {
      unknown.push(question);
    }
  }

  await Promise.all(
    pack(unknown, session).map(async (batch) => {
      const reply = await session.ask(reachTask, batch);
      if (reply instanceof ModelError) {
        return;
      }
      const perFile = new Set(reply.perFile.map((id) => byId(rulesOf(batch), id)));
      for (const question of batch) {
        const reach = perFile.has(question.rule) ? "file" : "change";
        reaches.set(question.rule, reach);
        session.cache.set(session.keyOf(reachTask, question), reach);
      }
      session.cache.save();
    }),
  );
  return reaches;
}
