import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { findCiService, installCiJob, type CiService } from "../core/ci-job/install";
import { nameOnGitHub, PLACEHOLDER, type Release } from "../core/ci-job/templates";
import type { Repository } from "../core/git/repository";
import { printable } from "../core/text/printable";

const NEXT_STEPS = {
  github: "Add the repository secret KANZAKI_API_KEY, and commit the workflow with the rules.",
  gitlab:
    "Add the CI/CD variables KANZAKI_API_KEY and GITLAB_TOKEN (scope api), masked but not protected. Commit the job with the rules.",
};

/** Returns the step that adds the job. An unknown service is refused here, before anything is written. */
export async function prepareCiJob(repository: Repository, chosen: CiService | true): Promise<() => void> {
  const service = chosen === true ? await findCiService(repository) : chosen;
  return () => addCiJob(repository.root, service);
}

function addCiJob(root: string, service: CiService): void {
  // An import would put the whole manifest in the code that every command loads.
  const release = JSON.parse(readFileSync(join(__dirname, "../package.json"), "utf8")) as Release;
  const { path, isNew } = installCiJob(root, service, release);

  const shown = printable(relative(".", join(root, path)));
  console.log(isNew ? `Added the review job to ${shown}` : `Kept the existing review job in ${shown}`);
  if (isNew && nameOnGitHub(release) === PLACEHOLDER) {
    console.log(`This copy of Kanzaki is not published. Replace ${PLACEHOLDER} with the repository of a release.`);
  }
  console.log(NEXT_STEPS[service]);
}
