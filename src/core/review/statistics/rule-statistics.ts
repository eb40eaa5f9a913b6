import type { Repository } from "../../git/repository";
import type { Rule } from "../../rules";
import { dismissalsOnDisk } from "../dismissals/apply";
import { fingerprint } from "../dismissals/dismissals";
import { readChangeRecords, recordKeyOf, type RuleRecord } from "./change-records";

/** The first four count changes. */
export interface RuleStatistics {
  rule: Rule;
  asked: number;
  broken: number;
  fixed: number;
  dismissed: number;
  tokens: number;
  /** For the requests that had a price. */
  usd: number | undefined;
  concern: "never applies" | "never broken" | "mostly dismissed" | undefined;
}

export interface Statistics {
  changes: number;
  /** The date of the oldest change. */
  since: string | undefined;
  rules: RuleStatistics[];
}

/** Fewer changes than these say nothing about a rule. */
const LEAST_QUIET_CHANGES = 20;
const LEAST_DISMISSALS = 3;
const ID_LENGTH = 8;

export async function ruleStatistics(repository: Repository, rules: Rule[]): Promise<Statistics> {
  const changes = readChangeRecords(repository);
  const dismissedIds = new Set(
    (await dismissalsOnDisk(repository.root)).map((it) => fingerprint(it).slice(0, ID_LENGTH)),
  );
  // The editor applies a dismissal without another review.
  const stateOf = ({ state, findings }: RuleRecord) =>
    findings?.every(({ id }) => dismissedIds.has(id)) ? "dismissed" : state;

  return {
    changes: changes.length,
    since: changes.map(({ date }) => date).sort()[0],
    rules: rules.map((rule) => {
      const key = recordKeyOf(rule);
      const records = changes.flatMap((change) => change.rules[key] ?? []);
      const states = records.map(stateOf);
      const count = (wanted: RuleRecord["state"]) => states.filter((state) => state === wanted).length;
      const sum = (field: "tokens" | "usd") => records.reduce((total, record) => total + (record[field] ?? 0), 0);
      const [fixed, dismissed] = [count("fixed"), count("dismissed")];
      const broken = fixed + dismissed + count("broken");
      const counts = { asked: broken + count("passed"), broken, fixed, dismissed };
      const concern = concernOf(counts, count("not applicable"));
      return { rule, ...counts, tokens: sum("tokens"), usd: sum("usd") || undefined, concern };
    }),
  };
}

function concernOf(
  { asked, broken, dismissed }: Pick<RuleStatistics, "asked" | "broken" | "dismissed">,
  notApplicable: number,
): RuleStatistics["concern"] {
  if (dismissed >= LEAST_DISMISSALS && dismissed > broken / 2) {
    return "mostly dismissed";
  }
  if (asked === 0 && notApplicable >= LEAST_QUIET_CHANGES) {
    return "never applies";
  }
  return broken === 0 && asked >= LEAST_QUIET_CHANGES ? "never broken" : undefined;
}
