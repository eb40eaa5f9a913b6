import { join } from "node:path";
import { readIfPresent } from "../system/files";
import { writeUserFile } from "../storage/user-file";
import type { Repository } from "./repository";

/** Keeps a file out of commits in this clone only, or lets it in again. The user's own lines stay as they are. */
export function setExcluded({ commonDir }: Repository, path: string, isExcluded: boolean): void {
  const file = join(commonDir, "info", "exclude");
  const pattern = path.replace(/[\\*?[]/g, "\\$&");
  // Latin-1 gives every byte back as it was.
  const ours = Buffer.from(`\n# Added by kizu init\n/${pattern}\n`).toString("latin1");
  const text = readIfPresent(file)?.toString("latin1") ?? "";
  if (text.includes(ours) !== isExcluded) {
    const [above = "", below = ""] = text.split(ours);
    const joint = below === "" || /(^|\n)$/.test(above) || below.startsWith("\n") ? "" : "\n";
    writeUserFile(file, Buffer.from(isExcluded ? text + ours : above + joint + below, "latin1"));
  }
}
