import type { Checkout } from "../git/checkout";
import { isSecretFile } from "../git/secret";
import { splitLines } from "../text/lines";
import { maskLines } from "../text/mask-secrets";
import { linesIn } from "./hunks";
import { inHunk, type Position } from "./position";

/** What a scar points at. */
export interface ScarTarget {
  path: string;
  /** The scar goes above this line of the file on disk. It is 1 when there are no lines. */
  line: number;
  /** The text that `line` counts in: empty for a deleted file, and nothing for one that is not shown as text. */
  text: string | undefined;
  /** For a pure deletion, the lines that went, which the agent can no longer see there. Secrets are left out. */
  deleted: string[];
}

export async function scarTarget(checkout: Checkout, { file, hunk, line }: Position): Promise<ScarTarget> {
  const isOnDeletion = hunk.after.count === 0 && line === inHunk(file, hunk).line;
  return {
    path: file.path,
    line,
    text: file.kind === "text" || file.status === "deleted" ? file.after : undefined,
    deleted: isOnDeletion ? linesIn(await quotable(checkout, file.path, splitLines(file.before)), hunk.before) : [],
  };
}

async function quotable(checkout: Checkout, path: string, lines: string[]): Promise<string[]> {
  return (await isSecretFile(checkout, path)) ? lines.map(() => "") : maskLines(lines);
}
