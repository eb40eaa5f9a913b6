// One review, on a thread of its own. Any message cancels it.
import { parentPort, workerData } from "node:worker_threads";
import { requireRepository } from "../../../../core/git/repository";
import { reviewUnlessLarge, review, type Estimate, type ReviewOptions } from "../../../../core/review";
import { editorVerdicts } from "../../../../core/setup/editor-verdicts";
import { loadSetup } from "../../../../core/setup/setup";
import { messageOf } from "../../../../core/system/error";
import { outcomeOf, type Outcome } from "./outcome";

export interface Job {
  root: string;
  baseline: string;
  /** In input tokens. */
  holdAbove: number;
}

export type Message = { progress: string } | { outcome: Outcome } | { refusal: string };

const post = (message: Message) => parentPort?.postMessage(message);

async function run({ root, baseline, holdAbove }: Job, signal: AbortSignal): Promise<Outcome> {
  const setup = await loadSetup(root, { signal });
  const repository = requireRepository(setup.project);
  const options: ReviewOptions = {
    ...setup,
    // A range from the baseline would leave out the untracked files.
    project: { root, repository: { ...repository, parents: [baseline] } },
    source: { kind: "working-tree" },
    model: setup.model ?? editorVerdicts(repository),
    signal,
    onProgress: ({ done, total }) => post({ progress: `${done} of ${total}` }),
  };

  let held: Estimate | undefined;
  const result = await (setup.model
    ? reviewUnlessLarge({ ...options, model: setup.model, holdAbove, onHeld: (estimate) => (held = estimate) })
    : review(options));
  return { ...outcomeOf(result), held };
}

const cancel = new AbortController();
parentPort?.once("message", () => cancel.abort());
run(workerData as Job, cancel.signal).then(
  (outcome) => post({ outcome }),
  (error: unknown) => post({ refusal: messageOf(error) }),
);
