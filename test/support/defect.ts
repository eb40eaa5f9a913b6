// A change with one serious and one minor defect, and an unchanged file that proves the serious one.
import type { ModelServer } from "./model-server";
import { Repo } from "./repo";

export const RATE_LINE = "return cents / 100;";
const BEFORE = {
  "rate.js": `export function rateOf(cents) {\n  ${RATE_LINE}\n}\n`,
  "notes.txt": "Totals are in dollars.\n",
};
export const TOTAL = [
  'import { rateOf } from "./rate.js";',
  "export function total(dollars) {",
  "  const sum = rateOf(dollars); // BUG",
  "  return sum; // NIT",
  "}",
  "",
].join("\n");

/** A repository from before the change, with no rules file unless `rules` are given. */
export function beforeDefect(rules?: string): Repo {
  return rules === undefined ? Repo.empty().commit(BEFORE) : Repo.with(rules, BEFORE);
}

export const stagedDefect = (rules?: string) => beforeDefect(rules).stage({ "total.js": TOTAL });

/** Gives the literal model's serious defect a title and its evidence. */
export function withEvidence(answer: any) {
  const evidence = [{ path: "rate.js", line: 2, quote: RATE_LINE }];
  const told = (it: any) => (it.verdict === "serious" ? { ...it, title: "Dollars are read as cents", evidence } : it);
  return answer.assessments ? { assessments: answer.assessments.map(told) } : answer;
}

export const citeEvidence = (model: ModelServer) => model.on("assessments", withEvidence);
