// Teams write the same convention for several tools, and the parts of a draft are written apart.
import { itemsWithIds, takeWithinTokens } from "../learn/prompt-parts";
import type { TaskRunner } from "../models/task-runner";
import { covers } from "../rules";
import type { DraftedRule } from "./drafted-rule";
import { repeatsTask } from "./prompt";

/** Each rule that another makes needless, with that other. `asksModel` also finds those in other words. */
export async function findRepeats(
  rules: DraftedRule[],
  paths: string[],
  runner: TaskRunner,
  asksModel: boolean,
): Promise<Map<DraftedRule, DraftedRule>> {
  const equal = rules.flatMap((one, index) =>
    rules.slice(0, index).flatMap((other) =>
      other.rule.text === one.rule.text
        ? [
            [one, other],
            [other, one],
          ]
        : [],
    ),
  );
  const alike = asksModel && rules.length > 1 ? await askForRepeats(rules, runner) : [];

  const repeats = new Map<DraftedRule, DraftedRule>();
  for (const [repeat, kept] of [...equal, ...alike]) {
    const isFree = repeat && kept && repeat !== kept && !repeats.has(kept) && ![...repeats.values()].includes(repeat);
    if (isFree && !repeat.replaces && canStandFor(kept, repeat, paths)) {
      repeats.set(repeat, kept);
    }
  }
  return repeats;
}

async function askForRepeats(rules: DraftedRule[], runner: TaskRunner) {
  const listed = rules.map(({ heading, rule }, index) => `G${index + 1} ${heading}: ${rule.text}`);
  const prompt = takeWithinTokens(listed, runner.tokensAvailable(repeatsTask)).join("\n");
  const { repeats } = await runner.ask(repeatsTask, prompt);
  return repeats.map(({ rule, coveredBy }) => [rule, coveredBy].map((id) => itemsWithIds(rules, "G", [id])[0]));
}

/** No file may lose its rule, and no rule its strictness. */
function canStandFor({ rule: kept }: DraftedRule, { rule: repeat }: DraftedRule, paths: string[]): boolean {
  const isAsStrict = kept.severity === "error" || repeat.severity === "warn";
  return isAsStrict && paths.every((path) => !covers(repeat, path) || covers(kept, path));
}
