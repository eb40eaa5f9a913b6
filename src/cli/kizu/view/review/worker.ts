// What the terminal view's review thread does.
import { requireRepository } from "../../../../core/git/repository";
import { fingerprintChange, reviewJob, type JobContext, type JobOptions } from "../../../../core/review";
import { orEditorVerdicts } from "../../../../core/setup/editor-verdicts";
import { loadSetup } from "../../../../core/setup/setup";
import { serve } from "../../../../core/threads/serve";

interface Input extends Pick<JobOptions, "source" | "bugs" | "confirmed"> {
  root: string;
  baseline: string;
}

const jobs = {
  review: async (input: Input, context: JobContext) => reviewJob(await optionsFor(input, context.signal), context),

  async fingerprint(input: Input) {
    const { project, source, customRules } = await optionsFor(input);
    return fingerprintChange(project, source, customRules);
  },
};

export type ReviewJobs = typeof jobs;

async function optionsFor({ root, baseline, ...options }: Input, signal?: AbortSignal): Promise<JobOptions> {
  const setup = orEditorVerdicts(await loadSetup(root, { signal }));
  const repository = requireRepository(setup.project);
  return {
    ...setup,
    ...options,
    // The baseline stands in for HEAD. A range from the baseline would leave out the untracked files.
    project: { root, repository: { ...repository, parents: [baseline] } },
  };
}

serve(jobs);
