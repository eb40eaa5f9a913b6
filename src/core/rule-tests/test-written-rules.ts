import { posix } from "node:path";
import { NO_RULES, parseRules, toRules } from "../rules";
import { testExamples, type ExampleOptions, type ExampleResult } from "./test-examples";

/** The rules on `lines` of a rules file whose `text` may be unsaved. */
export interface WrittenRules {
  text: string;
  lines: number[];
  path: string;
  folder: string;
  /** The files in `folder`, from there. */
  paths: string[];
}

/** A rule's results are in the order of its examples. `gap` says why the model left some unchecked. */
export async function testWrittenRules(
  { text, lines, paths, ...where }: WrittenRules,
  options: ExampleOptions,
): Promise<{ results: ExampleResult[]; gap: string | undefined }> {
  const parsed = parseRules(text);
  const chosen = { ...parsed, rules: parsed.rules.filter(({ line }) => lines.includes(line)) };
  const known = paths.map((path) => posix.join(where.folder, path));
  const checklist = { ...NO_RULES, rules: toRules(chosen, where, known), files: [{ ...parsed, ...where }] };

  const { results, result } = await testExamples(checklist, options);
  return { results, gap: result.rules.flatMap(({ unchecked }) => unchecked)[0]?.reason };
}
