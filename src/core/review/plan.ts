import { t } from "@vscode/l10n";
import { answerShape, type Answer } from "./answer";
import { pack, tokensOf } from "./pack";
import { inParts } from "./parts";
import type { Batch } from "./prompt";
import { uncheckedQuestion, type Question, type Unchecked } from "./question";
import type { Session } from "./session";
import { judgeTask } from "./tasks";

export interface Plan {
  cached: Answer[];
  batches: Batch[];
  /** Whole-change questions to be narrowed first. */
  wide: Question[];
  unfit: Unchecked[];
}

/** Below this, reading a change again after each fix is quicker than a round of requests to narrow it. */
const WIDE_TOKENS = 16_000;

/** Step 2. Answers what it can from the cache, and shares the rest out among requests. */
export function plan(questions: Question[], session: Session): Plan {
  const sorted: Omit<Plan, "batches"> = { cached: [], wide: [], unfit: [] };
  const open: Question[] = [];

  for (const question of questions.flatMap((it) => inParts(it, session))) {
    const cached = session.recall(session.keyOf(judgeTask, question), answerShape);
    if (cached) {
      sorted.cached.push({ ...cached, question });
    } else if (isWide(question, session)) {
      sorted.wide.push(question);
    } else if (tokensOf(question) > session.room) {
      const reason = t`Its evidence does not fit in the model's window. Review less at once, or raise KANZAKI_CONTEXT_TOKENS if the model takes more.`;
      sorted.unfit.push(uncheckedQuestion(question, session.asker.stoppedBy ?? reason));
    } else {
      open.push(question);
    }
  }
  return { ...sorted, batches: pack(open, session) };
}

function isWide(question: Question, { room, slots }: Session): boolean {
  if (question.reach !== "change" || question.final) {
    return false;
  }
  const listed = question.listings.reduce((sum, listing) => sum + listing.tokens, 0);
  return tokensOf(question) > room || (slots > 1 && question.listings.length > 1 && listed > WIDE_TOKENS);
}
