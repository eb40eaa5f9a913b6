import { ModelError, type Allowance, type Model } from "../models/model";

export type Phase = "generation" | "review" | "evolution";

/** How much of what is left a call may spend. Reviews run side by side, and evolution comes after them. */
const SHARES: Record<Phase, number> = { generation: 0.7, review: 0.5, evolution: 1 };
const SMALLEST_USD = 0.00001;

/** One iteration's budget. The Claude CLI can limit only a single call, so the calls are added up here. */
export class Budget {
  readonly spent: Record<Phase, number> = { generation: 0, review: 0, evolution: 0 };
  /** The limits of calls whose cost is not known yet. A killed call never reports one, so its limit stays reserved. */
  private readonly open = new Set<Allowance>();

  constructor(private readonly usd: number) {}

  get total(): number {
    return this.spent.generation + this.spent.review + this.spent.evolution;
  }

  /** For the next call. It throws when nothing is left. */
  allowance(phase: Phase): Allowance {
    const left = [...this.open].reduce((rest, { usd }) => rest - usd, this.usd - this.total);
    if (left < SMALLEST_USD) {
      throw new ModelError("denied", `The iteration's budget of $${this.usd} is used up. Raise --budget.`);
    }
    const allowance: Allowance = {
      usd: left * SHARES[phase],
      onCost: (usd) => {
        this.open.delete(allowance);
        this.spent[phase] += usd;
      },
    };
    this.open.add(allowance);
    return allowance;
  }

  applyTo(model: Model, phase: Phase): Model {
    return { ...model, ask: async (prompt, call) => model.ask(prompt, { ...call, allowance: this.allowance(phase) }) };
  }
}
