import { followFindings } from "../../core/review/findings/follow";
import { anchorAt, follow } from "../../core/scars/anchor";
import { Lines } from "../../core/scars/lines";

/** A line in the text that the user saw: the file a moment ago, an older version of it, or a notebook's cell. */
export interface Pointed {
  text: string;
  line: number;
  isCell?: boolean;
}

/** Where that line is in the file's `current` text. A removed line is at whatever stands in its place. */
export async function lineNow({ text, line, isCell }: Pointed, current: string): Promise<number> {
  if (text === current) {
    return line;
  }
  const [seen, now] = [new Lines(text).all(), new Lines(current).all()];
  if (isCell) {
    // A notebook holds each line of a cell as a JSON string on a line of its own.
    const quoted = seen.map((it) => JSON.stringify(it).slice(1, -1));
    const stored = now.map((it) => /^\s*"(.*?)(\\n)?",?$/.exec(it)?.[1] ?? "");
    return follow(anchorAt(quoted, line), stored);
  }
  const [position] = await followFindings([{ line: Math.min(line, seen.length) }], seen, now);
  return position?.line ?? line;
}
