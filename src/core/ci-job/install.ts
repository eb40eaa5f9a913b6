// Adds the review to a repository's CI, and never changes a job that is there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isMap, isSeq, parseAllDocuments } from "yaml";
import type { Repository } from "../git/repository";
import { runGit } from "../git/run";
import { writeUserFile } from "../storage/user-file";
import { writeIfMissing } from "../storage/write";
import { KanzakiError } from "../system/error";
import { confine, readUtf8ToEdit } from "../system/files";
import { ManualStep } from "../system/manual-step";
import { githubWorkflow, gitlabJob, type Release } from "./templates";

const SERVICES = ["github", "gitlab"] as const;

export type CiService = (typeof SERVICES)[number];

export interface InstalledJob {
  path: string;
  /** False if the job was there already. */
  isNew: boolean;
}

const WORKFLOW = ".github/workflows/kanzaki.yml";
const PIPELINE = ".gitlab-ci.yml";
const CI_FILES = { github: ".github/workflows", gitlab: PIPELINE };

/** By the host of the origin, or else by the CI files that are there. */
export async function findCiService({ root, git }: Repository): Promise<CiService> {
  const origin = await runGit(git, ["config", "--default", "", "--get", "remote.origin.url"]);
  const host = /^(?:[\w+]+:\/\/)?(?:[^@/]*@)?([^:/]*)/.exec(origin)?.[1]?.toLowerCase() ?? "";
  const named = SERVICES.filter((service) => host.includes(service));
  const inUse = SERVICES.filter((service) => existsSync(join(root, CI_FILES[service])));
  const service = [named, inUse].find((found) => found.length === 1)?.[0];
  if (!service) {
    throw new KanzakiError("bad-input", "Say which CI this repository uses: --ci github or --ci gitlab.");
  }
  return service;
}

export function installCiJob(root: string, service: CiService, release: Release): InstalledJob {
  return service === "github"
    ? { path: WORKFLOW, isNew: writeIfMissing(confine(root, WORKFLOW), githubWorkflow(release)) }
    : { path: PIPELINE, isNew: addToPipeline(confine(root, PIPELINE), release) };
}

function addToPipeline(path: string, release: Release): boolean {
  const text = readUtf8ToEdit(path, PIPELINE) ?? "";
  const jobs = jobsIn(text);
  if (jobs?.has("kanzaki")) {
    return false;
  }

  const job = gitlabJob(release, stageAmong(jobs?.get("stages")));
  if (jobs && !/merge_request/.test(text.replace(/(^|\s)#.*/gm, ""))) {
    throw new ManualStep(
      `${PIPELINE} seems to run no job for merge requests. If the review were the only one, a merge would not wait for your other jobs. Run those for merge requests too, and then add this job:`,
      job,
    );
  }
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  const edited = text + (gap + job).replaceAll("\n", lineEnd);
  if (jobsIn(edited)?.items.length !== (jobs?.items.length ?? 0) + 1) {
    throw new ManualStep(`The job cannot be added at the end of ${PIPELINE}. Add it yourself:`, job);
  }
  writeUserFile(path, edited);
  return true;
}

/** The jobs are in the last document. One before it declares the pipeline's inputs. */
function jobsIn(text: string) {
  const last = parseAllDocuments(text, { uniqueKeys: false }).at(-1);
  return last?.errors.length === 0 && isMap(last.contents) ? last.contents : undefined;
}

/** The job waits for no other, so any stage will do, except those that cannot make a pipeline by themselves. */
function stageAmong(stages: unknown): string | undefined {
  const names = isSeq(stages) ? stages.toJSON().flat().map(String) : [];
  return names.includes("test") ? undefined : names.find((name) => ![".pre", ".post"].includes(name));
}
