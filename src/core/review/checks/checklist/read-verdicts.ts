import * as z from "zod/mini";
import type { Rule } from "../../../rules";
import { groupBy } from "../../../system/group-by";
import { claimShape, type Claim } from "../../findings/claim";
import { findQuote } from "../../findings/find-quote";
import { wholeListing } from "../../requests/listing";
import { matchPath, ruleNamed, rulesOf, type Batch } from "../../requests/prompt";
import { pathsOf, type Question } from "../../requests/question";
import type { SelectedFile } from "../../select/selected-file";
import type { judgeTask } from "./tasks";

/** As it is cached. No claims is a pass, unless it waits on the whole text of the paths in `needsWhole`. */
export const answerShape = z.object({ claims: z.array(claimShape), needsWhole: z.array(z.string()) });

export interface Answer extends z.output<typeof answerShape> {
  question: Question;
}

export type Verdicts = z.output<typeof judgeTask.shape>;

/** What a reply says about one rule. */
export interface RuleAnswers {
  answers: Answer[];
  /** Claims that fit none of the rule's files, as an answer about all of them. */
  strays: Answer | undefined;
  unanswered: Question[];
  /** The model said that it cannot tell. */
  isUnsure: boolean;
}

/** `misfiled` are the claims under an unknown rule. Each may break this rule, so its file has no verdict. */
export function answersFor(rule: Rule, batch: Batch, reply: Verdicts, misfiled: Claim[]): RuleAnswers {
  const rules = rulesOf(batch);
  const questions = batch.filter((question) => question.rule === rule);
  const own = questions.flatMap(pathsOf);
  const shown = [...new Set(batch.flatMap(pathsOf))];
  const ownPath = (written: string) => {
    const path = matchPath(written, shown);
    return path !== undefined && own.includes(path) ? path : undefined;
  };

  const verdicts = reply.verdicts.filter((verdict) => ruleNamed(rules, verdict.rule) === rule);
  const claims = verdicts.flatMap((verdict) => verdict.findings);
  const claimsByPath = groupBy(claims, (claim) => ownPath(claim.path));
  const needs = (reply.needWholeFile ?? []).filter((need) => (ruleNamed(rules, need.rule) ?? rule) === rule);
  const needed = needs.flatMap(({ paths }) => (paths.length > 0 ? paths : [""]));

  const result: RuleAnswers = { answers: [], strays: undefined, unanswered: [], isUnsure: needs.length > 0 };
  for (const question of questions) {
    const about =
      question.reach === "change" ? claims : pathsOf(question).flatMap((path) => claimsByPath.get(path) ?? []);
    // A path that is none of the rule's own could stand for any of them.
    const wanted =
      question.reach === "change"
        ? needed
        : needed.filter((path) => [undefined, ...pathsOf(question)].includes(ownPath(path)));
    const needsWhole = unseenAmong(wanted, question);
    const isInDoubt = misfiled.some(({ path }) => [undefined, ...pathsOf(question)].includes(matchPath(path, shown)));
    const isOpen = verdicts.length === 0 || isInDoubt || (wanted.length > 0 && !question.listings[0]?.file.skip);
    if (needsWhole.length > 0 || about.length > 0 || !isOpen) {
      result.answers.push({ question, claims: about, needsWhole });
    }
    if (needsWhole.length === 0 && isOpen) {
      result.unanswered.push(question);
    }
  }

  const [first] = questions;
  const strays =
    first?.reach === "file"
      ? (claimsByPath.get(undefined) ?? []).filter((claim) => !isUnasked(claim, first, batch))
      : [];
  if (first && strays.length > 0) {
    result.strays = {
      question: { ...first, listings: questions.flatMap((it) => it.listings) },
      claims: strays,
      needsWhole: [],
    };
  }
  return result;
}

/** Of the paths that a reply wants whole, those that were not shown whole. An unknown path stands for every listing. */
function unseenAmong(wanted: string[], question: Question): string[] {
  const dropped = (question.dropped ?? []).map((file) => file.path);
  const partial = question.listings.filter((listing) => !listing.complete).map((listing) => listing.file.path);
  const paths = new Set(wanted.flatMap((path) => matchPath(path, [...pathsOf(question), ...dropped]) ?? partial));
  return [...partial, ...dropped].filter((path) => paths.has(path));
}

/** A claim that truly quotes a file shown only for other rules. This rule does not cover it, or has judged it apart. */
function isUnasked(claim: Claim, { references }: Question, batch: Batch): boolean {
  const files = [...new Set(batch.flatMap((question) => question.listings).map((listing) => listing.file))];
  const path = matchPath(
    claim.path,
    files.map((file) => file.path),
  );
  const file = files.find((it) => it.path === path);
  return (
    file !== undefined &&
    !references.some((it) => it.file === file) &&
    findQuote(file, claim.quote, claim.line) !== undefined
  );
}

/** The questions to ask again with whole files, for the answers that could not tell from an excerpt. */
export function withWholeFiles(answers: Answer[]): Question[] {
  return answers
    .filter(({ needsWhole }) => needsWhole.length > 0)
    .map(({ question, needsWhole }) => {
      const isWanted = (file: SelectedFile) => needsWhole.includes(file.path);
      const { listings, dropped = [] } = question;
      return {
        ...question,
        listings: [
          ...listings.map((it) => (isWanted(it.file) ? wholeListing(it.file) : it)),
          ...dropped.filter(isWanted).map(wholeListing),
        ],
        dropped: dropped.filter((file) => !isWanted(file)),
        final: true,
      };
    });
}
