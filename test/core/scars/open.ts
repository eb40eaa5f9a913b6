import { openProject, requireRepository } from "../../../src/core/git/repository";
import type { Repo } from "../../support/repo";

export async function open(repo: Repo) {
  return requireRepository(await openProject(repo.root, { env: repo.env }));
}

export function ask(path: string, line: number) {
  return { path, line, kind: "ask" as const };
}
