import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { ModelError } from "../../../models/model";
import { digest } from "../../../system/digest";
import { groupBy } from "../../../system/group-by";
import { isChanged } from "../../../text/compare-lines";
import { excerptDigest, numbersFrom } from "../../context/excerpt";
import { isDistinctive } from "../../context/names";
import { isWithin } from "../../context/source-file";
import type { Claim } from "../../findings/claim";
import { locateEvidence } from "../../findings/evidence";
import { followUp, hasLookupsLeft, ONE_MORE_ROUND } from "../../requests/follow-up";
import { listingOfLines } from "../../requests/listing";
import { packInOrder } from "../../requests/pack";
import { byId } from "../../requests/prompt";
import { excerptsIn, uncheckedQuestion, type Question } from "../../requests/question";
import { withLessContext } from "../../requests/split-question";
import type { CheckJob } from "../check";
import type { Raised } from "./hunt";
import { assessmentShape, verifyTask, type Assessment } from "./tasks";
import type { Unit } from "./units";

/** A suspicion, with the code that decides it. */
export interface SuspicionQuestion extends Question {
  claim: Claim;
}

/** The lines shown on each side of a suspected line, within its function, and on each side of a piece of evidence. */
const REACH = { serious: 30, minor: 10, evidence: 5 };
/** For the answers to one round of a suspicion's lookups. */
const LOOKUP_TOKENS = 6000;
const BATCH_TOKENS = 48_000;

const answerShape = z.extend(assessmentShape, { duplicateOf: z.optional(z.array(z.string())) });

/** Assesses each suspicion. One that the model does not decide leaves its rule unchecked. */
export async function verify(
  raised: Raised[],
  units: Unit[],
  job: CheckJob,
): Promise<Map<SuspicionQuestion, Assessment>> {
  const { session, context, report } = job;
  const assessed = new Map<SuspicionQuestion, Assessment>();
  const raisedKeys = new Set(raised.map(({ suspicion }) => keyOf(suspicion)));
  async function withLookups(question: SuspicionQuestion, lookups: Assessment["lookups"]) {
    const about = `${question.claim.quote} ${question.claim.reason}`;
    const answered = await followUp(question, lookups, {
      context,
      room: session.room,
      maxTokens: LOOKUP_TOKENS,
      about,
    });
    return withChangesAsDiffs(answered, units);
  }

  async function accept(answers: Map<SuspicionQuestion, Assessment>, unanswered: SuspicionQuestion[] = []) {
    const next: Promise<SuspicionQuestion>[] = [];
    for (const [question, assessment] of answers) {
      if (assessment.verdict === "unsure") {
        next.push(withLookups(question, assessment.lookups));
      } else {
        assessed.set(question, assessment);
      }
    }
    const reason = t`The model raised a suspicion and did not decide it, twice. Try again, or use another model.`;
    report({ unchecked: unanswered.filter((it) => it.repeated).map((it) => uncheckedQuestion(it, reason)) });
    const again = unanswered.filter((it) => !it.repeated).map((it) => ({ ...it, repeated: true }));
    await (next.length + again.length > 0 && ask([...again, ...(await Promise.all(next))]));
  }

  function ask(questions: SuspicionQuestion[]): Promise<void> {
    report({ excerpts: excerptsIn(questions) });
    const fitting = questions.map((it): SuspicionQuestion => ({
      ...withLessContext(it, session.room),
      identity: identityOf(it),
    }));
    return session.askEach(verifyTask, fitting, {
      answerShape,
      // A duplicate is judged on its own once the suspicions that it could repeat are gone.
      isCurrent: ({ duplicateOf = [] }) => duplicateOf.every((key) => raisedKeys.has(key)),
      toBatches: (open) => packInOrder(open, BATCH_TOKENS, session.room * 0.8),
      sections: (batch) => ({ SUSPICIONS: batch.map(describeSuspicion).join("\n") }),
      onCached: (answers) => accept(answers),
      onReply(reply, batch, remember) {
        if (reply instanceof ModelError) {
          const mayRetry = reply.kind === "overflow" && !batch.some((it) => it.repeated);
          if (mayRetry) {
            return accept(new Map(), batch);
          }
          report({ unchecked: batch.map((it) => uncheckedQuestion(it, reply.message)) });
          return;
        }
        const answers = remember(readAssessments(reply, batch));
        return accept(
          answers,
          batch.filter((question) => !answers.has(question)),
        );
      },
    });
  }

  const questions = raised.map(async (it) => {
    const question = questionFor(it, units);
    const { lookups, ifTrue } = it.suspicion;
    if (lookups.length === 0 || ifTrue !== "serious") {
      return question;
    }
    // The hunt's lookups take none of the verifier's own rounds.
    const answered = await withLookups(question, lookups);
    return { ...answered, rounds: 0, lookedUp: answered.lookedUp?.filter((it) => it !== ONE_MORE_ROUND) };
  });
  await ask(await Promise.all(questions));
  return assessed;
}

/** An answer that has changed lines is shown as a diff, so that an old fault can be told from a new one. */
function withChangesAsDiffs(question: SuspicionQuestion, units: Unit[]): SuspicionQuestion {
  const { listings, lookedUp = [] } = question;
  const diffs = [...groupBy(lookedUp, ({ path }) => path)].flatMap(([path, excerpts]) => {
    const file = units.find((unit) => unit.file.path === path)?.file;
    const numbers = new Set(excerpts.flatMap(({ lines }) => lines.map(({ number }) => number)));
    return file?.lines.some((line) => isChanged(line) && numbers.has(line.number)) ? listingOfLines(file, numbers) : [];
  });
  const others = lookedUp.filter(({ path }) => !diffs.some(({ file }) => file.path === path));
  return { ...question, listings: [...listings, ...diffs], lookedUp: others };
}

function describeSuspicion({ claim: { path, line, quote, reason } }: SuspicionQuestion, index: number): string {
  return `S${index + 1}: ${JSON.stringify({ path, line, quote, reason })}`;
}

const keyOf = ({ quote, reason }: Claim) => digest(quote, reason);

/** Without those that decide nothing: one that is unsure with no lookup left, and a duplicate of nothing. */
function readAssessments({ assessments }: z.output<typeof verifyTask.shape>, batch: SuspicionQuestion[]) {
  const given = assessments.flatMap(({ suspicion, ...assessment }) => {
    const question = byId(batch, suspicion);
    return question ? { question, assessment } : [];
  });
  const standing = given.filter(({ assessment }) => !["wrong", "duplicate"].includes(assessment.verdict));
  const answers = new Map<SuspicionQuestion, z.output<typeof answerShape>>();
  for (const { question, assessment } of given) {
    if (assessment.verdict === "duplicate" && standing.length > 0) {
      answers.set(question, { ...assessment, duplicateOf: standing.map((it) => keyOf(it.question.claim)) });
    } else if (assessment.verdict !== "duplicate" && (assessment.verdict !== "unsure" || hasLookupsLeft(question))) {
      answers.set(question, assessment);
    }
  }
  return answers;
}

/** Shows the function around the suspected line, and the code around each piece of its evidence. */
function questionFor({ unit, suspicion }: Raised, units: Unit[]): SuspicionQuestion {
  const { path, line, quote, reason, evidence } = suspicion;
  const own = locateEvidence([suspicion], units, true)[0] ?? {
    path: unit.file.path,
    line: Math.max(line, unit.region.start),
  };
  const places = groupBy([own, ...locateEvidence(evidence, units, true)], (place) => place.path);
  if (!places.has(unit.file.path)) {
    places.set(unit.file.path, [{ path: unit.file.path, line: unit.region.start }]);
  }

  const listings = [...places].flatMap(([path, inFile]) => {
    const ofFile = units.filter(({ file }) => file.path === path);
    const numbers = inFile.flatMap((place) => {
      const { line } = place;
      const { start = line, end = line } = ofFile.find(({ region }) => isWithin(region, line))?.region ?? {};
      const reach = place === own ? REACH[suspicion.ifTrue] : 0;
      const first = Math.min(line - REACH.evidence, Math.max(start, line - reach));
      return numbersFrom(first, Math.max(line + REACH.evidence, Math.min(end, line + reach)));
    });
    return ofFile[0] ? listingOfLines(ofFile[0].file, new Set(numbers)) : [];
  });
  const isCited = (path: string, number: number) => places.get(path)?.some(({ line }) => line === number);
  const isNamed = (subject: string) =>
    new RegExp(`\\b${subject.replace(/\W/g, ".")}\\b`).test(`${quote} ${isDistinctive(subject) ? reason : ""}`);
  const excerpts = [
    ...excerptsIn(units).filter(({ path, lines }) => lines.some(({ number }) => isCited(path, number))),
    ...excerptsIn([unit]).filter(
      ({ reason, subject }) => suspicion.ifTrue === "serious" && reason === "definition" && isNamed(subject),
    ),
  ];
  const [first, ...others] = listings;
  return {
    rule: unit.rule,
    reach: "file",
    references: unit.references,
    background: unit.background,
    unlisted: "",
    intent: unit.intent,
    listings: first ? [{ ...first, excerpts: [...new Set(excerpts)] }, ...others] : [],
    claim: { path, line: own.path === path ? own.line : line, quote, reason, evidence },
  };
}

/** Without line numbers, so that an edit elsewhere in the file keeps the assessment. */
function identityOf({ claim, listings, lookedUp = [] }: SuspicionQuestion): string {
  const rows = listings.map((it) => [it.file.path, it.rows.map((row) => row.replace(/^\d+/, ""))]);
  const cited = listings.flatMap(({ excerpts }) => excerpts);
  return digest(claim.quote, claim.reason, rows, [...cited, ...lookedUp].map(excerptDigest));
}
