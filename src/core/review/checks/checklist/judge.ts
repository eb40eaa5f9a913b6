import { t } from "@vscode/l10n";
import { ModelError } from "../../../models/model";
import type { Rule } from "../../../rules";
import { groupBy } from "../../../system/group-by";
import { oneLine } from "../../../text/printable";
import type { Claim } from "../../findings/claim";
import { tokensOf } from "../../requests/load";
import { pack, type Capacity } from "../../requests/pack";
import { ruleNamed, rulesOf, type Batch } from "../../requests/prompt";
import { uncheckedQuestion, type Question, type Unchecked } from "../../requests/question";
import { splitQuestion } from "../../requests/split-question";
import type { CheckJob } from "../check";
import { narrow } from "./narrow";
import { answerShape, answersFor, type Answer, type Verdicts } from "./read-verdicts";
import { judgeTask } from "./tasks";

/** What became of some questions. */
export interface Judgement {
  sent?: Question[];
  answers?: Answer[];
  /** To be asked once more. */
  again?: Question[];
  unchecked?: Unchecked[];
  notices?: string[];
}

/** Below this, reading a change again after each fix is quicker than a round of requests to narrow it. */
const WIDE_TOKENS = 16_000;

/** Asks for verdicts. Each question comes back through `onJudged`: answered, to be asked again, or unchecked. */
export async function judge(
  questions: Question[],
  { session, selection }: CheckJob,
  onJudged: (judgement: Judgement) => Promise<void>,
): Promise<void> {
  const setAside: Promise<void>[] = [];

  function toBatches(open: Question[]): Batch[] {
    const wide = open.filter((it) => isWide(it, session));
    const others = open.filter((it) => !wide.includes(it));
    const reason = t`Its evidence does not fit in the model's window. Review less at once, or raise KANZAKI_CONTEXT_TOKENS if the model takes more.`;
    const fits = groupBy(others, (it) => tokensOf(it) <= session.room);
    const unchecked = fits.get(false)?.map((it) => uncheckedQuestion(it, session.stoppedBy ?? reason));
    setAside.push(narrow(wide, selection, session).then((again) => onJudged({ again, unchecked })));
    return pack(fits.get(true) ?? [], session);
  }

  const asking = session.askEach(
    judgeTask,
    questions.flatMap((it) => splitQuestion(it, session)),
    {
      answerShape,
      toBatches,
      isUseful: ({ verdicts, lookups }, batch) =>
        [...verdicts, ...(lookups ?? [])].some((it) => ruleNamed(rulesOf(batch), it.rule)),
      onCached: (cached) => onJudged({ answers: [...cached].map(([question, answer]) => ({ ...answer, question })) }),
      onReply(reply, sent, remember) {
        if (reply instanceof ModelError) {
          const unchecked = sent.map((it) => uncheckedQuestion(it, reply.message));
          return onJudged(reply.kind === "overflow" ? { again: sent } : { sent, unchecked });
        }
        const { final, ...judgement } = readReply(reply, sent);
        remember(new Map(final.map(({ question, ...answer }) => [question, answer])));
        return onJudged({ ...judgement, sent });
      },
    },
  );
  await Promise.all([asking, ...setAside]);
}

/** Whether a whole-change question is first narrowed to the files that bear on it. */
function isWide(question: Question, { room, slots }: Capacity): boolean {
  if (question.reach !== "change" || question.final) {
    return false;
  }
  const tokens = tokensOf(question);
  return tokens > room || (slots > 1 && question.listings.length > 1 && tokens > WIDE_TOKENS);
}

/** `final` has the answers that may be cached. */
function readReply(reply: Verdicts, batch: Batch): Judgement & { final: Answer[] } {
  const rules = rulesOf(batch);
  const misfiled = misfiledClaims(reply, rules);
  const byRule = rules.map((rule) => answersFor(rule, batch, reply, misfiled));
  return {
    // A claim with no rule or file of its own could be about any of them, so none of those is known to pass.
    final: byRule.flatMap(({ answers, strays, unanswered }) =>
      strays || misfiled.length > 0 ? [] : answers.filter(({ question }) => !unanswered.includes(question)),
    ),
    answers: byRule.flatMap(({ answers, strays }) => (strays ? [...answers, strays] : answers)),
    again: byRule.flatMap(({ unanswered }) =>
      unanswered.filter((it) => !it.repeated).map((it) => ({ ...it, repeated: true })),
    ),
    unchecked: byRule.flatMap(({ unanswered, isUnsure }) =>
      unanswered.filter((it) => it.repeated).map((it) => uncheckedQuestion(it, whyUnanswered(isUnsure, misfiled))),
    ),
    notices: misfiled.map(({ path, line, reason }) =>
      oneLine(t`The model also reported this, under none of the rules: ${path}, line ${line}: ${reason}`),
    ),
  };
}

function whyUnanswered(isUnsure: boolean, misfiled: Claim[]): string {
  if (misfiled.length > 0) {
    return t`The model reported a fault without saying which rule it breaks. Read the note with its words, and fix the fault or use another model.`;
  }
  return isUnsure
    ? t`The model could not tell, even after its lookups. Reword the rule, or name the files that it needs with @state(...).`
    : t`The model left this rule out of its reply, twice. Try again, or use another model.`;
}

/** The faults that the reply files under no rule of the request, and that it does not also report under one. */
function misfiledClaims({ verdicts }: Verdicts, rules: Rule[]): Claim[] {
  const claimsOf = (isKnown: boolean) =>
    verdicts.filter(({ rule }) => Boolean(ruleNamed(rules, rule)) === isKnown).flatMap(({ findings }) => findings);
  const filed = claimsOf(true);
  return claimsOf(false).filter(({ path, line }) => !filed.some((it) => it.path === path && it.line === line));
}
