import { followLine } from "../agents/log/line-now";
import type { Repository } from "../git/repository";
import { survey } from "../scars/list";
import type { Words } from "../scars/marker";
import { splitLines } from "../system/text";
import type { ChangedFile } from "../watch/file";

/** An open scar, on a line of a diff's new side. */
export interface ScarMark extends Words {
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
  const { scars, files } = await survey(repository, [file.path]);
  const text = files[0]?.source.text ?? "";
  const [now, shown] = [splitLines(text), splitLines(file.after)];
  const lineShown = async (line: number) => {
    const found =
      text === file.after || file.kind !== "text" ? { line, isGone: false } : await followLine(now, line, shown);
    return found.isGone ? undefined : found.line;
  };

  const marks: ScarMark[] = [];
  for (const { kind, text, comment, line: target } of scars) {
    const own = comment && (await lineShown(comment.line));
    const line = own ?? (await lineShown(target));
    if (line !== undefined) {
      marks.push({ kind, text, line, isBeside: own === undefined });
    }
  }
  return marks;
}
