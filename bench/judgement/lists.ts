// The two files that the benchmark is given. docs/judgement.md describes them.
import { readFileSync } from "node:fs";
import * as z from "zod";

const commit = z.string().regex(/^[0-9a-f]{40}$/);

export const pullRequestShape = z.object({
  repository: z.string().regex(/^\w[\w-]*\/\.?\w[\w.-]*$/),
  number: z.int(),
  base: commit,
  head: commit,
});

export const defectShape = z.object({ pullRequest: z.string(), path: z.string(), line: z.int(), defect: z.string() });

export type PullRequest = z.output<typeof pullRequestShape>;
export type KnownDefect = z.output<typeof defectShape>;

/** As in "gofr-1325". */
export const nameOf = ({ repository, number }: PullRequest) => `${repository.split("/")[1]}-${number}`;

export function readList<Item>(file: string, shape: z.ZodType<Item>): Item[] {
  const { data, error } = z.array(shape).safeParse(JSON.parse(readFileSync(file, "utf8")));
  if (error) {
    throw new Error(`${file} is not the list that was expected.\n${z.prettifyError(error)}`);
  }
  return data;
}
