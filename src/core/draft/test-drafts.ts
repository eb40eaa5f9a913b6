// No drafted rule is offered until it judges its own examples rightly. One that fails goes back to the model once.
import { t } from "@vscode/l10n";
import { itemsWithIds, takeWithinTokens } from "../learn/prompt-parts";
import { problemsOnExamples } from "../learn/validate-rules";
import type { TaskRunner } from "../models/task-runner";
import type { ExampleOptions } from "../rule-tests/test-examples";
import { covers, findPattern, type Checklist } from "../rules";
import { readRegularFile } from "../storage/disk";
import { splitEditorLines } from "../text/lines";
import type { Candidate } from "./ask-for-rules";
import { hasFailed, toDraftedRule, type DraftedRule, type FailedRule } from "./drafted-rule";
import { describeLayout, repairTask, withTitles } from "./prompt";
import { globsOfScope } from "./sources/scope";

type Rules = Checklist & { paths: string[] };

/** A sample is enough to tell whether a pattern fits the code. */
const MAX_SAMPLED_FILES = 300;
const MAX_SAMPLED_BYTES = 100_000;
const MANY_MATCHES = 3;

export async function testDrafts(
  drafts: (DraftedRule | FailedRule)[],
  checklist: Rules,
  runner: TaskRunner,
  options: ExampleOptions,
): Promise<(DraftedRule | FailedRule)[]> {
  const first = await test(drafts, checklist, options);
  const repairs = await repair(first.filter(hasFailed), checklist.paths, runner);
  const repaired = [...repairs.values()].map((candidate) => toDraftedRule(candidate, checklist.paths));
  const second = await test(repaired, checklist, options);

  const order: Candidate[] = [...repairs.keys()];
  return first
    .map((draft) => second[order.indexOf(draft)] ?? draft)
    .map((draft) => (hasFailed(draft) ? draft : withPatternTried(draft, options.project.root, checklist.paths)));
}

async function test(drafts: (DraftedRule | FailedRule)[], checklist: Checklist, options: ExampleOptions) {
  const rules = drafts.flatMap((draft) => (hasFailed(draft) ? [] : draft.rule));
  const tested = await problemsOnExamples({ ...checklist, rules }, options);
  return drafts.map((draft): DraftedRule | FailedRule => {
    const problems = hasFailed(draft) ? [] : (tested.get(draft.rule)?.problems ?? []);
    return problems.length > 0 ? { ...draft, problems } : draft;
  });
}

async function repair(failed: FailedRule[], paths: string[], runner: TaskRunner): Promise<Map<FailedRule, Candidate>> {
  const room = runner.tokensAvailable(repairTask);
  const described = failed.map(({ written, passages, problems }, index) => {
    const texts = passages.map(({ text }) => text);
    const facts = { rule: written, scope: globsOfScope(passages[0].scope), passages: texts, faults: problems };
    return `F${index + 1} ${JSON.stringify(facts)}`;
  });
  const folders = [...new Set(failed.map(({ passages }) => passages[0].scope.folder))].sort();
  const prompt = withTitles({
    "LARGEST FOLDERS": takeWithinTokens(describeLayout(paths, folders).split("\n"), room / 10).join("\n"),
    "FAILED RULES": takeWithinTokens(described, room / 2).join("\n"),
  });

  const { rules } = failed.length > 0 ? await runner.ask(repairTask, prompt) : { rules: [] };
  return new Map(
    rules.flatMap((written) =>
      itemsWithIds(failed, "F", [written.replaces]).map(
        (old) => [old, { written, passages: old.passages, replaces: old.replaces }] as const,
      ),
    ),
  );
}

/** A pattern that much of today's code matches is too broad, or the team does not keep to it. It must not block. */
function withPatternTried(draft: DraftedRule, root: string, paths: string[]): DraftedRule {
  const { rule, written } = draft;
  const { forbid } = rule;
  if (!forbid) {
    return draft;
  }
  const covered = paths.filter((path) => covers(rule, path));
  const step = Math.ceil(covered.length / MAX_SAMPLED_FILES);
  const places = covered
    .filter((_, index) => index % step === 0)
    .flatMap((path) => {
      const lines = splitEditorLines(readRegularFile(root, path, MAX_SAMPLED_BYTES)?.toString() ?? "");
      const index = lines.findIndex((line) => findPattern(forbid, line));
      return index < 0 ? [] : `${path}:${index + 1}`;
    });
  if (places.length < MANY_MATCHES) {
    return draft;
  }
  const softened = toDraftedRule({ ...draft, written: { ...written, blocks: false } }, paths);
  const note = t`It only warns: ${places.length} or more files match it today, such as ${places[0] ?? ""}.`;
  return hasFailed(softened) ? draft : { ...softened, notes: [note] };
}
