import { join } from "node:path";
import type { Repository } from "./repository";

/** In the git directory, where a clone cannot put anything. Working trees of one repository share it. */
export function statePath({ commonDir }: Pick<Repository, "commonDir">, name: string): string {
  return join(commonDir, "kanzaki", name);
}
