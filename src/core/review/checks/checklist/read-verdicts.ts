import * as z from "zod/mini";
import type { Rule } from "../../../rules";
import { groupBy } from "../../../system/group-by";
import { lookupShape } from "../../context/lookups";
import { claimShape, type Claim } from "../../findings/claim";
import { findQuote } from "../../findings/find-quote";
import { hasLookupsLeft } from "../../requests/follow-up";
import { matchPath } from "../../requests/match-path";
import { ruleNamed, rulesOf, type Batch } from "../../requests/prompt";
import { pathsOf, type Question } from "../../requests/question";
import type { judgeTask } from "./tasks";

/** As it is cached. No claims is a pass, unless it waits on its lookups. */
export const answerShape = z.object({ claims: z.array(claimShape), lookups: z.array(lookupShape) });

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
  const asked = (reply.lookups ?? []).filter((lookup) => (ruleNamed(rules, lookup.rule) ?? rule) === rule);

  const result: RuleAnswers = { answers: [], strays: undefined, unanswered: [], isUnsure: asked.length > 0 };
  for (const question of questions) {
    const paths = pathsOf(question);
    const isWhole = question.reach === "change";
    const about = isWhole ? claims : paths.flatMap((path) => claimsByPath.get(path) ?? []);
    // A path that is none of the rule's own could stand for any of them.
    const wanted = asked.filter((lookup) => isWhole || [undefined, ...paths].includes(ownPath(lookup.for)));
    const lookups = hasLookupsLeft(question) ? wanted.map(({ kind, target }) => ({ kind, target })) : [];
    const isInDoubt = misfiled.some(({ path }) => [undefined, ...paths].includes(matchPath(path, shown)));
    const isOpen = lookups.length === 0 && (verdicts.length === 0 || isInDoubt || wanted.length > 0);
    if (about.length > 0 || !isOpen) {
      result.answers.push({ question, claims: about, lookups });
    }
    if (isOpen) {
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
      lookups: [],
    };
  }
  return result;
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
