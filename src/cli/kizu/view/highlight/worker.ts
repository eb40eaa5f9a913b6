import { constants, getPriority, setPriority } from "node:os";
import { serve } from "../../../../core/threads/serve";
import { maskOf } from "./mask";

// On Linux this lowers only this thread's priority, so that colouring never delays the next frame.
if (process.platform === "linux") {
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}

const jobs = { highlight: ({ path, text }: { path: string; text: string }) => maskOf(path, text) };

export type HighlightJobs = typeof jobs;

serve(jobs);
