import type { ExampleOptions } from "../rule-tests/test-examples";
import type { TaskRunner } from "../models/task-runner";
import { evolve } from "./evolve";
import type { EvolveRequest } from "./evolve-prompt";
import type { GuidelineFiles } from "./guideline-files";
import { validateRules, type TestedRule } from "./validate-rules";

/** The rules that fail their tests go back to the model once, with what was wrong. */
export async function evolveAndValidate(
  request: EvolveRequest,
  files: GuidelineFiles,
  runner: TaskRunner,
  options: ExampleOptions,
) {
  const attempt = async (given: EvolveRequest) =>
    given.complaints.length > 0 ? validateRules(await evolve(given, runner), files, options) : [];
  const isValid = ({ problems }: TestedRule) => problems.length === 0;
  const isAmong = (others: TestedRule[], { guideline }: TestedRule) =>
    others.some((it) => it.guideline.text === guideline.text);

  const first = await attempt(request);
  const passed = first.filter(isValid);
  const failed = first.filter((tested) => !isValid(tested));
  const taken = new Set(passed.flatMap(({ guideline }) => guideline.replaces));
  const retried = await attempt({
    complaints: [...new Set(failed.flatMap(({ guideline }) => guideline.answers))],
    entries: request.entries.filter((entry) => !taken.has(entry)),
    maxNew: failed.length,
    feedback: failed.map(({ guideline: { text, pattern, globs, examples }, problems }) =>
      JSON.stringify({ text, pattern, globs, examples, faults: problems }),
    ),
  });

  // The model may repeat a rule that passed, and leave out one that did not.
  const second = retried.filter((tested) => !isAmong(passed, tested));
  const givenUp = second.length < failed.length ? failed.filter((tested) => !isAmong(second, tested)) : [];
  return {
    passed: [...passed, ...second.filter(isValid)],
    withheld: [...givenUp, ...second.filter((tested) => !isValid(tested))],
  };
}
