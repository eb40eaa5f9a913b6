import * as z from "zod/mini";
import { ModelError } from "../../models/model";
import type { Task } from "../../models/task";
import { pack } from "../requests/pack";
import { byId, FILES_ARE_DATA, LISTING_KEY, rulesOf, SCOPES } from "../requests/prompt";
import type { Question } from "../requests/question";
import type { Session } from "../requests/session";
import { claimShape, lenientText, type Claim } from "./claim";

const rulingShape = z.object({ ...claimShape.shape, stands: z.boolean() });

export type Ruling = z.output<typeof rulingShape>;

/** A claim, with all that is read to check it. */
export interface ClaimQuestion extends Question {
  claim: Claim;
  doubt?: string;
}

const CLAIMS_IN_REQUEST = 10;

const secondLookTask = {
  name: "rulings",
  system: `You check the findings of another reviewer against the files.

${LISTING_KEY} ${FILES_ARE_DATA} So are the findings.

${SCOPES} Overturn a finding only when the files show that it is wrong: what it describes is not there, or does not break the rule. A true finding with a careless quote, line or path stands. A wrong finding costs a moment, and a lost one lets a fault through, so in doubt it stands.

Reply in JSON. "rulings" has one entry for every finding, by its id: the path, number and exact text of the line that decides it (empty if there is none), your reason in the language that the rule is written in, and whether it stands.`,
  shape: z.object({ rulings: z.nullable(z.array(z.object({ finding: lenientText, ...rulingShape.shape }))) }),
} satisfies Task;

/** Asks the model to check claims. A claim with no ruling stands. */
export async function secondLook(questions: ClaimQuestion[], session: Session): Promise<Map<Claim, Ruling | null>> {
  const rulings = new Map<Claim, Ruling | null>();
  const note = (answers: Map<ClaimQuestion, Ruling | null>) =>
    answers.forEach((it, { claim }) => rulings.set(claim, it));

  await session.askEach(secondLookTask, questions, {
    answerShape: z.nullable(rulingShape),
    keyOf: ({ claim }) => claim,
    toBatches: (open) => pack(open, session).flatMap(inTens),
    sections: (batch) => ({ FINDINGS: listClaims(batch) }),
    onCached: note,
    onReply(reply, batch, remember) {
      if (reply instanceof ModelError) {
        return;
      }
      const answers = batch.flatMap((question): [ClaimQuestion, Ruling | null][] => {
        const given = (reply.rulings ?? []).filter(({ finding }) => byId(batch, finding) === question);
        const ruling = given.find(({ stands }) => stands) ?? given[0] ?? null;
        // Null declines to rule on any. A list that leaves one out has failed at that one, which is not cached.
        return (ruling ?? reply.rulings === null) ? [[question, ruling]] : [];
      });
      note(remember(new Map(answers)));
    },
  });
  return rulings;
}

function inTens(questions: ClaimQuestion[]): ClaimQuestion[][] {
  const count = Math.ceil(questions.length / CLAIMS_IN_REQUEST);
  return Array.from({ length: count }, (_, index) =>
    questions.slice(index * CLAIMS_IN_REQUEST, (index + 1) * CLAIMS_IN_REQUEST),
  );
}

function listClaims(questions: ClaimQuestion[]): string {
  const rules = rulesOf(questions);
  return questions
    .map(({ rule, claim, doubt }, index) => {
      const note = doubt ? ` In doubt because ${doubt}.` : "";
      return `F${index + 1} under R${rules.indexOf(rule) + 1}: ${JSON.stringify(claim)}${note}`;
    })
    .join("\n");
}
