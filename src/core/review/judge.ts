import { t } from "@vscode/l10n";
import * as z from "zod/mini";
import { ModelError } from "../models/model";
import type { Rule } from "../rules/rule";
import { groupBy } from "../system/group-by";
import { oneLine } from "../system/text";
import { wholeListing } from "./listing";
import { byId, matchPath, rulesOf, type Batch } from "./prompt";
import { pathsOf, uncheckedQuestion, type Question, type Unchecked } from "./question";
import type { Session } from "./session";
import { claimShape, judgeTask, type Claim } from "./tasks";

/** As it is cached. No claims is a pass, unless it waits on the whole text of the paths in `needsWhole`. */
export const answerShape = z.object({ claims: z.array(claimShape), needsWhole: z.array(z.string()) });

export interface Answer extends z.output<typeof answerShape> {
  question: Question;
}

export interface Judgement {
  answers: Answer[];
  /** To be planned once more. */
  again: Question[];
  unchecked: Unchecked[];
  notices: string[];
}

type Reply = z.output<typeof judgeTask.shape>;

/** What a reply says about one rule. */
interface Said {
  hasVerdict: boolean;
  claims: Claim[];
  /** The paths that it cannot tell about. */
  unsure: string[] | undefined;
}

/** Step 3. Makes one request. Each question comes back answered, to be asked again, or unchecked. */
export async function judge(batch: Batch, session: Session): Promise<Judgement> {
  const rules = rulesOf(batch);
  const reply = await session.ask(judgeTask, batch, {
    isUseful: ({ verdicts, needWholeFile }) =>
      [...verdicts, ...(needWholeFile ?? [])].some((it) => byId(rules, it.rule)),
  });
  const judgement: Judgement = { answers: [], again: [], unchecked: [], notices: [] };
  if (reply instanceof ModelError) {
    return reply.kind === "overflow"
      ? { ...judgement, again: batch }
      : { ...judgement, unchecked: batch.map((question) => uncheckedQuestion(question, reply.message)) };
  }

  const shown = [...new Set(batch.flatMap(pathsOf))];
  for (const [rule, questions] of groupBy(batch, (question) => question.rule)) {
    const said = saidOf(rule, reply, rules, shown);
    const { answers, strays } = attribute(said, questions, shown);
    for (const question of questions) {
      const answer = answers.get(question);
      if (answer) {
        judgement.answers.push({ ...answer, question });
      } else if (question.repeated) {
        judgement.unchecked.push(uncheckedQuestion(question, whyUnanswered(said)));
      } else {
        judgement.again.push({ ...question, repeated: true });
      }
      // A stray claim could be about any of the files, so none of them is known to pass.
      if (answer && !strays) {
        session.cache.set(session.keyOf(judgeTask, question), answer);
      }
    }
    judgement.answers.push(...(strays ? [strays] : []));
  }
  session.cache.save();
  return { ...judgement, notices: claimsOfUnknownRules(reply, rules) };
}

/** The questions to ask again with whole files, for the answers that could not tell from an excerpt. */
export function widen(answers: Answer[]): Question[] {
  return answers
    .filter(({ needsWhole }) => needsWhole.length > 0)
    .map(({ question, needsWhole }) => ({
      ...question,
      listings: question.listings.map((it) => (needsWhole.includes(it.file.path) ? wholeListing(it.file) : it)),
      final: true,
    }));
}

function saidOf(rule: Rule, reply: Reply, rules: Rule[], shown: string[]): Said {
  const verdicts = reply.verdicts.filter((verdict) => byId(rules, verdict.rule) === rule);
  const needs = (reply.needWholeFile ?? []).filter((need) => byId(rules, need.rule) === rule);
  const needed = needs.flatMap((need) => need.paths).flatMap((path) => matchPath(path, shown) ?? shown);
  return {
    hasVerdict: verdicts.length > 0,
    claims: verdicts.flatMap((verdict) => verdict.findings),
    unsure: needs.length === 0 ? undefined : needed.length > 0 ? needed : shown,
  };
}

/** Hands each claim to the question about its file. Those that fit none are strays, and get an answer of their own. */
function attribute({ hasVerdict, claims, unsure }: Said, questions: Question[], shown: string[]) {
  const [first] = questions;
  // A claim on a file that was shown for other rules only answers nothing that was asked, and is dropped.
  const byPath = groupBy(claims, (claim) => matchPath(claim.path, shown));
  const unplaced = byPath.get(undefined) ?? [];

  const answers = new Map<Question, z.output<typeof answerShape>>();
  for (const question of questions) {
    const own = question.reach === "change" ? claims : pathsOf(question).flatMap((path) => byPath.get(path) ?? []);
    const doubted = question.listings.filter(({ file }) => !file.skip && unsure?.includes(file.path));
    const needsWhole = doubted.filter((listing) => !listing.complete).map(({ file }) => file.path);
    if (needsWhole.length > 0 || own.length > 0 || (hasVerdict && doubted.length === 0)) {
      answers.set(question, { claims: own, needsWhole });
    }
  }

  const hasStrays = first?.reach === "file" && unplaced.length > 0;
  const listings = questions.flatMap((question) => question.listings);
  return {
    answers,
    strays: hasStrays ? { question: { ...first, listings }, claims: unplaced, needsWhole: [] } : undefined,
  };
}

function whyUnanswered({ unsure }: Said): string {
  return unsure
    ? t`The model could not tell, even from the whole file. Reword the rule, or name the files that it needs with @state(...).`
    : t`The model left this rule out of its reply, twice. Review again, or use another model.`;
}

function claimsOfUnknownRules({ verdicts }: Reply, rules: Rule[]): string[] {
  return verdicts
    .filter((verdict) => !byId(rules, verdict.rule))
    .flatMap(({ findings }) => findings)
    .map(({ path, line, reason }) =>
      oneLine(t`The model also reported this, under none of the rules: ${path}, line ${line}: ${reason}`),
    );
}
