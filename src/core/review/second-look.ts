import * as z from "zod/mini";
import { ModelError } from "../models/model";
import { pack } from "./pack";
import { byId, rulesOf } from "./prompt";
import type { Question } from "./question";
import type { Session } from "./session";
import { rulingShape, secondLookTask, type Claim, type Ruling } from "./tasks";

interface Suspect {
  question: Question;
  claim: Claim;
  doubt?: string;
}

type Appeal = Question & Omit<Suspect, "question">;

const CLAIMS_IN_REQUEST = 10;

/** Asks the model to check claims. A claim with no ruling stands. */
export async function secondLook(suspects: Suspect[], session: Session): Promise<Map<Claim, Ruling | null>> {
  const rulings = new Map<Claim, Ruling | null>();
  const keyOf = (appeal: Appeal) => session.keyOf(secondLookTask, appeal, appeal.claim);
  const open: Appeal[] = [];
  for (const appeal of suspects.map(({ question, claim, doubt }) => ({ ...question, claim, doubt }))) {
    const cached = session.recall(keyOf(appeal), z.nullable(rulingShape));
    if (cached === undefined) {
      open.push(appeal);
    } else {
      rulings.set(appeal.claim, cached);
    }
  }

  await Promise.all(
    pack(open, session)
      .flatMap(inTens)
      .map(async (appeals) => {
        const reply = await session.ask(secondLookTask, appeals, { extra: { FINDINGS: listClaims(appeals) } });
        if (reply instanceof ModelError) {
          return;
        }
        for (const appeal of appeals) {
          const given = (reply.rulings ?? []).filter(({ finding }) => byId(appeals, finding) === appeal);
          const ruling = given.find(({ stands }) => stands) ?? given[0] ?? null;
          rulings.set(appeal.claim, ruling);
          // Null declines to rule on any. A list that leaves one out has failed at that one.
          if (ruling ?? reply.rulings === null) {
            session.cache.set(keyOf(appeal), ruling);
          }
        }
        session.cache.save();
      }),
  );
  return rulings;
}

function inTens(appeals: Appeal[]): Appeal[][] {
  const count = Math.ceil(appeals.length / CLAIMS_IN_REQUEST);
  return Array.from({ length: count }, (_, index) =>
    appeals.slice(index * CLAIMS_IN_REQUEST, (index + 1) * CLAIMS_IN_REQUEST),
  );
}

function listClaims(appeals: Appeal[]): string {
  const rules = rulesOf(appeals);
  return appeals
    .map(({ rule, claim, doubt }, index) => {
      const note = doubt ? ` In doubt because ${doubt}.` : "";
      return `F${index + 1} under R${rules.indexOf(rule) + 1}: ${JSON.stringify(claim)}${note}`;
    })
    .join("\n");
}
