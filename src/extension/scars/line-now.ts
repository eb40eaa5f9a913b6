import { anchorAt, followAnchor } from "../../core/scars";
import { lineFollower } from "../../core/text/follow-line";
import { LineIndex } from "../../core/text/lines";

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
  const [seen, now] = [new LineIndex(text).all(), new LineIndex(current).all()];
  if (isCell) {
    // A notebook holds each line of a cell as a JSON string on a line of its own.
    const quoted = seen.map((it) => JSON.stringify(it).slice(1, -1));
    const stored = now.map((it) => /^\s*"(.*?)(\\n)?",?$/.exec(it)?.[1] ?? "");
    return followAnchor(anchorAt(quoted, line), stored);
  }
  return (await lineFollower(seen, now))(line).line;
}
