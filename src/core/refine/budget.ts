import { ModelError, type Allowance, type Model } from "../models/model";

export type Phase = "generation" | "review" | "evolution";

/** One iteration's money. The CLI limits only one call, and checks late, so the calls are added up here. */
export class Budget {
  readonly spent: Record<Phase, number> = { generation: 0, review: 0, evolution: 0 };

  constructor(private readonly usd: number) {}

  get total(): number {
    return this.spent.generation + this.spent.review + this.spent.evolution;
  }

  /** For the next call: `share` of what is left. It throws when nothing is. */
  allowance(phase: Phase, share = 1): Allowance {
    if (this.total >= this.usd) {
      throw new ModelError("denied", `The iteration's budget of $${this.usd} is used up. Raise --budget.`);
    }
    return { usd: (this.usd - this.total) * share, onCost: (usd) => (this.spent[phase] += usd) };
  }

  metered(model: Model, phase: Phase): Model {
    return { ...model, ask: async (prompt, call) => model.ask(prompt, { ...call, allowance: this.allowance(phase) }) };
  }
}
