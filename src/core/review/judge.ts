import { t } from "@vscode/l10n";
import { ModelError } from "../models/model";
import type { Rule } from "../rules/rule";
import { oneLine } from "../system/text";
import { answersFor, type Answer, type Verdicts } from "./answer";
import { ruleNamed, rulesOf, type Batch } from "./prompt";
import { uncheckedQuestion, type Question, type Unchecked } from "./question";
import type { Session } from "./session";
import { judgeTask, type Claim } from "./tasks";

export interface Judgement {
  answers: Answer[];
  /** To be planned once more. */
  again: Question[];
  unchecked: Unchecked[];
  notices: string[];
}

/** Step 3. Makes one request. Each question comes back answered, to be asked again, or unchecked. */
export async function judge(batch: Batch, session: Session): Promise<Judgement> {
  const rules = rulesOf(batch);
  const reply = await session.ask(judgeTask, batch, {
    isUseful: ({ verdicts, needWholeFile }) =>
      [...verdicts, ...(needWholeFile ?? [])].some((it) => ruleNamed(rules, it.rule)),
  });
  if (reply instanceof ModelError) {
    const again = reply.kind === "overflow" ? batch : [];
    const unchecked = reply.kind === "overflow" ? [] : batch.map((it) => uncheckedQuestion(it, reply.message));
    return { answers: [], again, unchecked, notices: [] };
  }

  const misfiled = misfiledClaims(reply, rules);
  const byRule = rules.map((rule) => answersFor(rule, batch, reply, misfiled));
  const notices = misfiled.map(({ path, line, reason }) =>
    oneLine(t`The model also reported this, under none of the rules: ${path}, line ${line}: ${reason}`),
  );
  // A claim with no file of its own could be about any of them, so none of those is known to pass.
  const settled = byRule.flatMap(({ answers, strays, unanswered }) =>
    strays || misfiled.length > 0 ? [] : answers.filter(({ question }) => !unanswered.includes(question)),
  );
  for (const { question, ...answer } of settled) {
    session.cache.set(session.keyOf(judgeTask, question), answer);
  }
  session.cache.save();
  const { saveFailure } = session.cache;

  return {
    answers: byRule.flatMap(({ answers, strays }) => (strays ? [...answers, strays] : answers)),
    again: byRule.flatMap(({ unanswered }) =>
      unanswered.filter((it) => !it.repeated).map((it) => ({ ...it, repeated: true })),
    ),
    unchecked: byRule.flatMap(({ unanswered, isUnsure }) =>
      unanswered.filter((it) => it.repeated).map((it) => uncheckedQuestion(it, whyUnanswered(isUnsure, misfiled))),
    ),
    notices: saveFailure
      ? [...notices, t`Verdicts were not cached, so the next review asks again. ${saveFailure}`]
      : notices,
  };
}

function whyUnanswered(isUnsure: boolean, misfiled: Claim[]): string {
  if (misfiled.length > 0) {
    return t`The model reported a fault without saying which rule it breaks. Read the note with its words, and fix the fault or use another model.`;
  }
  return isUnsure
    ? t`The model could not tell, even from the whole file. Reword the rule, or name the files that it needs with @state(...).`
    : t`The model left this rule out of its reply, twice. Review again, or use another model.`;
}

/** The faults that the reply files under no rule of the request, and that it does not also report under one. */
function misfiledClaims({ verdicts }: Verdicts, rules: Rule[]): Claim[] {
  const claimsOf = (isKnown: boolean) =>
    verdicts.filter(({ rule }) => Boolean(ruleNamed(rules, rule)) === isKnown).flatMap(({ findings }) => findings);
  const filed = claimsOf(true);
  return claimsOf(false).filter(({ path, line }) => !filed.some((it) => it.path === path && it.line === line));
}
