import type { Repository } from "../../git/repository";
import { scanOneFile } from "../../scars";
import type { ScarWords } from "../../scars/marker";
import { lineFollower } from "../../text/follow-line";
import { splitLines } from "../../text/lines";
import type { ChangedFile } from "../changes/file";

/** An open scar, on a line of a diff's new side. */
export interface ScarMark extends ScarWords {
  line: number;
  /** Its comment is not among the diff's lines, so the host must write its words out. */
  isBeside: boolean;
}

export type ShownText = Pick<ChangedFile, "path" | "kind" | "after">;

/** The diff may be older than the file, as an operation's is. A scar on code that came later is left out. */
export async function scarsIn(
  repository: Repository,
  { position: { file } }: { position: { file: ShownText } },
): Promise<ScarMark[]> {
  const { scars, source } = await scanOneFile(repository, file.path);
  const text = source?.text ?? "";
  const isOlder = scars.length > 0 && file.kind === "text" && text !== file.after;
  const follow = isOlder ? await lineFollower(splitLines(text), splitLines(file.after)) : undefined;
  const lineShown = (line: number) => {
    const found = follow?.(line) ?? { line, isGone: false };
    return found.isGone ? undefined : found.line;
  };

  return scars.flatMap(({ kind, text, comment, line: target }) => {
    const own = comment && lineShown(comment.line);
    const line = own ?? lineShown(target);
    return line === undefined ? [] : { kind, text, line, isBeside: own === undefined };
  });
}
