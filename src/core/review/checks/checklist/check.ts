// Rules that a model judges. The unit of work is a question: one rule, with everything that is read to judge it.
import { locateClaims } from "../../findings/locate";
import { followUp } from "../../requests/follow-up";
import { refuseIfTooLarge } from "../../requests/limits";
import { excerptsIn, pathsOf, questionsFor, type Question, type Unchecked } from "../../requests/question";
import { triggers } from "../../select/selected-file";
import { isSpelledOut } from "../../select/skip";
import { contextsFor, type Check, type CheckJob } from "../check";
import { findReaches } from "./find-reach";
import { judge } from "./judge";
import type { Answer } from "./read-verdicts";

export const checklistCheck: Check = {
  async run(rules, job) {
    const { selection, session, options, report } = job;
    const asked = rules.filter(
      (rule) => (!rule.readsIntent || selection.intent) && selection.files.some((file) => triggers(file, rule)),
    );
    // No rule reads less than a file rule does, so most refusals cost no request.
    refuseIfTooLarge(new Map(asked.map((rule) => [rule, rule.reach ?? "file"])), selection, options);
    const [reaches, contexts] = await Promise.all([findReaches(asked, session), contextsFor(asked, job)]);
    refuseIfTooLarge(reaches, selection, options);

    const questions = [...reaches].flatMap(([rule, reach]) => questionsFor(rule, reach, selection, contexts));
    const judged = questions.map(({ rule, reach, listings, references }) => ({
      rule,
      reach,
      // The name of a skipped file can break a rule. It cannot pass one, unless the rule is about that name.
      files: (reach === "file" ? listings.map(({ file }) => file) : selection.files).filter(
        (file) => !file.skip || isSpelledOut(file.path, [rule]),
      ),
      consulted: references.map(({ file }) => file),
    }));
    report({ judged });

    const withContent = new Set(judged.filter(({ files }) => files.length > 0).map(({ rule }) => rule));
    await settle(questions, job, (gaps) => report({ unchecked: gaps.filter(({ rule }) => withContent.has(rule)) }));
  },
};

/** A question comes back here when a reply leaves it out, and with the answers to its lookups. */
async function settle(questions: Question[], job: CheckJob, onUnchecked: (gaps: Unchecked[]) => void): Promise<void> {
  const { session, context, report } = job;

  async function accept(answers: Answer[], again: Question[]): Promise<void> {
    const followUps = answers
      .filter(({ lookups }) => lookups.length > 0)
      .map(({ question, lookups, claims }) =>
        followUp(question, lookups, { context, room: session.room, reported: claims }),
      );
    const next = [...again, ...(await Promise.all(followUps))];
    await Promise.all([locateClaims(answers, job).then(report), next.length > 0 && settle(next, job, onUnchecked)]);
  }

  await judge(questions, job, ({ sent = [], answers = [], again = [], unchecked = [], notices }) => {
    const excerpts = excerptsIn([...sent, ...answers.map(({ question }) => question)]);
    report({ notices, excerpts, sent: sent.map((question) => ({ rule: question.rule, paths: pathsOf(question) })) });
    onUnchecked(unchecked);
    return accept(answers, again);
  });
}
