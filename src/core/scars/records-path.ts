// Apart from the records, since a hook that finds them unchanged loads no more than this.
import { join } from "node:path";

/** Each working tree has its own. */
export function recordsPath(gitDir: string): string {
  return join(gitDir, "kanzaki", "scars.json");
}
