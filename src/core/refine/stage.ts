import type { Report } from "../learn/complaints";
import { messageOf } from "../system/error";

export const WEIGHTS = { static: 0.25, logic: 0.4, compliance: 0.35 };

export type StageName = keyof typeof WEIGHTS;

export const STAGE_NAMES = Object.keys(WEIGHTS) as StageName[];

export type Fault = Omit<Report, "id" | "source"> & { line?: number };

/** One of the three reviews. It has a score from 0 to 100, or the reason why not. */
export interface Stage {
  score: number | null;
  failure?: string;
  findings: Fault[];
}

export function unscored(failure: string, findings: Fault[] = []): Stage {
  return { score: null, failure, findings };
}

/** One stage's failure leaves the others standing. */
export async function attempt(stage: () => Promise<Stage>, signal: AbortSignal): Promise<Stage> {
  try {
    return await stage();
  } catch (error) {
    signal.throwIfAborted();
    return unscored(messageOf(error));
  }
}

/** Only with all three: an average of the rest could make a version look best because its hardest review failed. */
export function totalOf(stages: Record<StageName, Stage>): number | null {
  const total = STAGE_NAMES.reduce((sum, name) => sum + (stages[name].score ?? NaN) * WEIGHTS[name], 0);
  return Number.isNaN(total) ? null : Math.round(total * 10) / 10;
}
