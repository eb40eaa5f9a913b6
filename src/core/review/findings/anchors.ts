// How a dismissal knows its line after the lines beside it were edited. It must never pass to a copy of the line.
import * as z from "zod/mini";
import { digest } from "../../system/digest";
import { memoize } from "../../system/memoize";
import { currentLines, type DiffLine } from "../../text/compare-lines";
import type { SelectedFile } from "../select/selected-file";

/** Part of a stored format. Each digest is there only if it fits no other line of the file. */
export const anchorsShape = z.object({
  /** How many lines of the file have this text. */
  copies: z.number(),
  alone: z.optional(z.string()),
  withAbove: z.optional(z.string()),
  withBelow: z.optional(z.string()),
});

export type Anchors = z.output<typeof anchorsShape>;

/** A line of a secret file has none, because the digest of one short line could be guessed back. */
export function anchorsOf(file: SelectedFile, line: DiffLine): Anchors | undefined {
  if (line.kind === "removed" || file.skip === "secret" || file.skip === "binary") {
    return undefined;
  }
  const { texts, counts } = indexOf(file);
  const [alone, withAbove, withBelow] = keysAt(texts, line.number - 1);
  const ifUnique = (key: string) => (counts.get(key) === 1 ? digest(key) : undefined);
  const copies = counts.get(alone) ?? 1;
  return { copies, alone: ifUnique(alone), withAbove: ifUnique(withAbove), withBelow: ifUnique(withBelow) };
}

export function isSameLine(then: Anchors | undefined, now: Anchors | undefined): boolean {
  if (!then || !now) {
    return false;
  }
  const shares = (key: keyof Anchors) => then[key] !== undefined && then[key] === now[key];
  // A copy that is put right below a line takes over its lower neighbour.
  return shares("alone") || shares("withAbove") || (shares("withBelow") && now.copies <= then.copies);
}

const indexOf = memoize((file: SelectedFile) => {
  const texts = currentLines(file.lines).map(({ text }) => text.trim());
  const counts = new Map<string, number>();
  for (const key of texts.flatMap((_, index) => keysAt(texts, index))) {
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return { texts, counts };
});

function keysAt(texts: string[], index: number): [alone: string, withAbove: string, withBelow: string] {
  const [above = "", text = "", below = ""] = [texts[index - 1], texts[index], texts[index + 1]];
  return [text, `above\n${above}\n${text}`, `below\n${text}\n${below}`];
}
