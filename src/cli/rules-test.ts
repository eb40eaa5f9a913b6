import type { Choices } from "../core/models/endpoint";
import { loadAllRules } from "../core/review";
import { describeExampleResult, testExamples, type ExampleResult } from "../core/rule-tests/test-examples";
import { groupBy } from "../core/system/group-by";
import { setupFor, type RulesFlags } from "./rules";
import { colors, count, plain, ProgressLine } from "./terminal";

export interface RulesTestFlags extends RulesFlags, Choices {
  cache: boolean;
}

export async function testRules(flags: RulesTestFlags): Promise<void> {
  const setup = await setupFor(flags);
  const checklist = await loadAllRules(setup.project, setup.customRules);
  const progress = new ProgressLine();
  const { results, result } = await testExamples(checklist, {
    ...setup,
    cache: flags.cache,
    onProgress: (requests) => progress.showRequests("Testing…", requests),
  }).finally(() => progress.show(""));

  const byRule = groupBy(results, ({ rule }) => rule);
  for (const [{ path, line, text }, own] of byRule) {
    console.log(`${markOf(own)} ${plain(`${path}:${line}  ${text}`)}`);
    own
      .filter(({ outcome }) => outcome === "misjudged")
      .forEach((it) => console.log(plain(`    ${describeExampleResult(it)}`)));
  }
  const reasons = new Set(results.flatMap(({ outcome, reason = "" }) => (outcome === "not checked" ? reason : [])));
  reasons.forEach((reason) => console.log(`\n${colors.yellow("Not checked:")} ${plain(reason)}`));
  result.notices.forEach((notice) => console.log(`${colors.yellow("Note:")} ${plain(notice)}`));

  const [right, misjudged, unchecked] = [
    countOf("right", results),
    countOf("misjudged", results),
    countOf("not checked", results),
  ];
  const withoutExamples = checklist.rules.length - byRule.size;
  const tally = `${count(results.length, "example")}: ${right} right, ${misjudged} misjudged, ${unchecked} not checked.`;
  const cost = `${result.model ?? ""}: ${count(result.usage.requests, "request")}, ${result.usage.cacheHits} cached.`;
  const summary = [
    tally,
    withoutExamples > 0 &&
      `${count(withoutExamples, "rule")} without examples. Indent a \`\`\`js bad or \`\`\`js good fence under a rule to test it.`,
    result.model && plain(cost),
  ];
  console.log(`${results.length > 0 ? "\n" : ""}${summary.filter(Boolean).join("\n")}`);
  process.exitCode = misjudged > 0 ? 1 : unchecked > 0 ? 2 : 0;
}

function countOf(outcome: ExampleResult["outcome"], results: ExampleResult[]): number {
  return results.filter((it) => it.outcome === outcome).length;
}

function markOf(results: ExampleResult[]): string {
  if (countOf("misjudged", results) > 0) {
    return colors.red("✗");
  }
  return countOf("not checked", results) > 0 ? colors.yellow("?") : colors.green("✓");
}
