// What the terminal view's review thread does.
import { fingerprintChange, reviewJob, type JobContext, type JobOptions } from "../../../../core/review";
import { orEditorVerdicts } from "../../../../core/setup/editor-verdicts";
import { loadSetup } from "../../../../core/setup/setup";
import { serve } from "../../../../core/threads/serve";

interface Input extends Pick<JobOptions, "source" | "bugs" | "confirmed"> {
  root: string;
}

const jobs = {
  review: async (input: Input, context: JobContext) => reviewJob(await optionsFor(input, context.signal), context),

  async fingerprint(input: Input) {
    const { project, source, customRules } = await optionsFor(input);
    return fingerprintChange(project, source, customRules);
  },
};

export type ReviewJobs = typeof jobs;

async function optionsFor({ root, ...options }: Input, signal?: AbortSignal): Promise<JobOptions> {
  return { ...orEditorVerdicts(await loadSetup(root, { signal })), ...options };
}

serve(jobs);
