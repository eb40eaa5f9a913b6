import { join } from "node:path";
import type { Repository } from "./repository";

/** In the git directory, where a clone cannot put anything. Working trees of one repository share it. */
export function statePath(repository: Repository, name: string): string {
  return join(repository.commonDir, "kanzaki", name);
}
