import { posix } from "node:path";
import { NO_RULES, parseRules, toRules } from "../rules";
import { describeExampleResult, testExamples, type ExampleOptions } from "./test-examples";

/** The rule on `line` of a rules file whose `text` may be unsaved. */
export interface WrittenRule {
  text: string;
  line: number;
  path: string;
  folder: string;
  /** The files in `folder`, from there. */
  paths: string[];
}

/** Resolves to what went wrong, for each example that was not judged rightly. */
export async function testRule(
  { text, line, paths, ...where }: WrittenRule,
  options: ExampleOptions,
): Promise<string[]> {
  const parsed = parseRules(text);
  const alone = { ...parsed, rules: parsed.rules.filter((rule) => rule.line === line) };
  const known = paths.map((path) => posix.join(where.folder, path));
  const checklist = { ...NO_RULES, rules: toRules(alone, where, known), files: [{ ...parsed, ...where }] };

  const { results } = await testExamples(checklist, options);
  return results.filter(({ outcome }) => outcome !== "right").map(describeExampleResult);
}
