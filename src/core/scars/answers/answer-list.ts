import type { Checkout } from "../../git/checkout";
import { readRecords, type ScarRecord } from "../records";
import { checkAnswers, type Answer } from "./answers";

const MAX_ANSWERS = 20;

/** The latest answers of a working tree. An update checks only the new ones, and those whose file has changed. */
export class AnswerList {
  private answers: Answer[] = [];

  constructor(private readonly checkout: Checkout) {}

  /** The latest first. `touched` names the files and folders that changed. */
  async update(touched: string[] | "all"): Promise<Answer[]> {
    const isTouched = (path: string) => touched === "all" || touched.some((it) => `${path}/`.startsWith(`${it}/`));
    const keyOf = ({ id, resolvedAt }: Answer | ScarRecord) => `${id} ${resolvedAt}`;
    const known = new Map(this.answers.filter(({ path }) => !isTouched(path)).map((it) => [keyOf(it), it]));

    const all = readRecords(this.checkout.gitDir);
    const records = answeredAmong(all);
    const unknown = records.filter((record) => !known.has(keyOf(record)));
    (await checkAnswers(this.checkout, unknown)).forEach((answer) =>
      known.set(keyOf(answer), { ...answer, earlier: earlierThan(answer.id, all) }),
    );
    return (this.answers = records.flatMap((record) => known.get(keyOf(record)) ?? []));
  }
}

/** A reply is always stored after the scar that it reopens. */
function earlierThan(id: string, records: ScarRecord[]): Answer["earlier"] {
  const chain: ScarRecord[] = [];
  for (const record of records.toReversed()) {
    if (record.id === (chain.length === 0 ? id : chain[0]?.replyTo)) {
      chain.unshift(record);
    }
  }
  return chain.slice(0, -1).map(({ kind, text, answer }) => ({ kind, text, answer }));
}

/** Also those that an agent closed without a word. One that was reopened is left out. */
function answeredAmong(records: ScarRecord[]): ScarRecord[] {
  const reopened = new Set(records.map(({ replyTo }) => replyTo));
  return records
    .filter(({ answer, resolvedBy }) => answer !== undefined || resolvedBy === "agent")
    .filter(({ id, author }) => author !== "agent" && !reopened.has(id))
    .sort((a, b) => (b.resolvedAt ?? "").localeCompare(a.resolvedAt ?? ""))
    .slice(0, MAX_ANSWERS);
}
