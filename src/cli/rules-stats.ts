import { requireRepository } from "../core/git/repository";
import { formatUsd } from "../core/models/usage/prices";
import { placeOf } from "../core/replay/tally";
import { levelOf } from "../core/report/wording";
import { loadAllRules, ruleStatistics, type RuleStatistics, type Statistics } from "../core/review";
import { asJson } from "./check";
import { setupFor, type RulesFlags } from "./rules";
import { renderTable } from "./table";
import { colors, count, plain } from "./terminal";
import { paragraphs } from "./text-report";

export interface RulesStatsFlags extends RulesFlags {
  format: "text" | "json";
}

const ADVICE: Record<NonNullable<RuleStatistics["concern"]>, string> = {
  "mostly dismissed": "Mostly dismissed. Reword these, or let kanzaki learn propose an exception:",
  "never applies": "Applied to no change. Check the globs and @when of these:",
  "never broken": "Never broken. Try these with kanzaki rules test, and remove any that you do not need:",
};

export async function showRuleStatistics({ format, ...flags }: RulesStatsFlags): Promise<void> {
  const { project, customRules } = await setupFor(flags);
  const repository = requireRepository(project);
  const statistics = await ruleStatistics(repository, (await loadAllRules(project, customRules)).rules);
  process.stdout.write(format === "json" ? asJson(toJson(statistics)) : render(statistics));
}

function render({ changes, since, rules }: Statistics): string {
  if (since === undefined) {
    return "No review has been counted in this clone yet. To try the rules on past commits, run kanzaki rules replay.\n";
  }
  const column = (title: string, cell: (row: RuleStatistics) => string | number) => [
    title,
    ...rules.map((row) => String(cell(row))),
  ];
  const hasPrices = rules.some(({ usd }) => usd !== undefined);
  const table = renderTable([
    column("Asked", ({ asked }) => asked),
    column("Broken", ({ broken }) => broken),
    column("Fixed", ({ fixed }) => fixed),
    column("Dismissed", ({ dismissed }) => dismissed),
    column("Tokens", ({ tokens }) => tokens.toLocaleString("en")),
    ...(hasPrices ? [column("Cost", ({ usd }) => (usd === undefined ? "-" : formatUsd(usd)))] : []),
    column("Rule", ({ rule }) => plain(rule.text)),
  ]);
  const concerns = Object.entries(ADVICE).map(([concern, advice]) => {
    const listed = rules
      .filter((it) => it.concern === concern)
      .map(({ rule }) => `  ${plain(placeOf(rule))}  ${plain(rule.text)}`);
    return listed.length > 0 ? [colors.yellow(advice), ...listed] : [];
  });
  return paragraphs([
    table,
    ...concerns,
    [`${count(changes, "change")} reviewed in this clone since ${plain(since)}.`],
  ]);
}

function toJson({ changes, since, rules }: Statistics): object {
  return {
    version: 1,
    changes,
    since,
    rules: rules.map(({ rule, ...counts }) => ({
      text: rule.text,
      path: rule.path,
      line: rule.line,
      severity: levelOf(rule),
      ...counts,
    })),
  };
}
