import type { Occurrence } from "../learn/complaints";
import { messageOf } from "../system/error";

const WEIGHTS = { static: 0.25, logic: 0.4, compliance: 0.35 };

export type StageName = keyof typeof WEIGHTS;

export const STAGE_NAMES = Object.keys(WEIGHTS) as StageName[];

export type StageFinding = Omit<Occurrence, "id" | "source"> & { line?: number };

/** One of the three reviews. It has a score from 0 to 100, or the reason why not. */
export interface Stage {
  score: number | null;
  failure?: string;
  findings: StageFinding[];
}

export function unscored(failure: string, findings: StageFinding[] = []): Stage {
  return { score: null, failure, findings };
}

/** Turns a failure into an unscored stage, so that the other stages still count. */
export async function runStage(stage: () => Promise<Stage>, signal: AbortSignal): Promise<Stage> {
  try {
    return await stage();
  } catch (error) {
    signal.throwIfAborted();
    return unscored(messageOf(error));
  }
}

/** Needs all three scores. Otherwise a version could look best because its hardest review failed. */
export function totalOf(stages: Record<StageName, Stage>): number | null {
  const total = STAGE_NAMES.reduce((sum, name) => sum + (stages[name].score ?? NaN) * WEIGHTS[name], 0);
  return Number.isNaN(total) ? null : Math.round(total * 10) / 10;
}
