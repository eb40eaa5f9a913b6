// Scars in an editor's buffer, which may differ from the file.
import type { Checkout } from "../../git/checkout";
import { followAnchor } from "../anchor";
import { committedScarOf, scarredFile, type Scar } from "../scar";
import { scarsFoundIn } from "./origin";
import { byWords, byWordsAndPlace, pairOff } from "./pair";

/** Each of the `known` scars keeps its id and origin. Any other comment was typed into the buffer. */
export async function scarsInBuffer(checkout: Checkout, path: string, text: string, known: Scar[]): Promise<Scar[]> {
  const file = await scarredFile(checkout, path, text);
  const found = new Set(scarsFoundIn(file));
  const candidates = new Set(known.filter(({ targetHash }) => targetHash !== undefined));
  const pairs = [...pairOff(found, candidates, byWordsAndPlace), ...pairOff(found, candidates, byWords)];

  const moved = pairs.map(([{ comment }, scar]) => {
    const isDisplaced = scar.comment && scar.comment.target !== scar.line;
    return { ...scar, comment, line: isDisplaced ? followAnchor(scar.anchor, file.lines) : comment.target };
  });
  const typed = [...found].map(({ comment }): Scar => ({ ...committedScarOf(file, comment), origin: "user" }));
  const beside = known
    .filter(({ targetHash }) => targetHash === undefined)
    .map((scar) => ({ ...scar, line: followAnchor(scar.anchor, file.lines) }));
  return [...moved, ...typed, ...beside].sort((a, b) => a.line - b.line);
}
