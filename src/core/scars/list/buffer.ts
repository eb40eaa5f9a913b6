// Scars in a text that an editor holds, which may differ from the file.
import type { Checkout } from "../../git/checkout";
import { followAnchor } from "../anchor";
import { committedScarOf, scarredFile, type Scar } from "../scar";
import { scarsFoundIn } from "./origin";
import { byWords, byWordsAndPlace, pairOff } from "./pair";

/** Each of the `known` scars keeps its id and origin. Any other comment was typed into the buffer. */
export async function scarsInBuffer(checkout: Checkout, path: string, text: string, known: Scar[]): Promise<Scar[]> {
  const file = await scarredFile(checkout, path, text);
  const sightings = new Set(scarsFoundIn(file));
  const candidates = new Set(known.filter(({ under }) => under !== undefined));
  const pairs = [...pairOff(sightings, candidates, byWordsAndPlace), ...pairOff(sightings, candidates, byWords)];

  const moved = pairs.map(([{ comment }, scar]) => {
    const isDisplaced = scar.comment && scar.comment.target !== scar.line;
    return { ...scar, comment, line: isDisplaced ? followAnchor(scar.anchor, file.lines) : comment.target };
  });
  const typed = [...sightings].map(({ comment }): Scar => ({ ...committedScarOf(file, comment), origin: "user" }));
  const beside = known
    .filter(({ under }) => under === undefined)
    .map((scar) => ({ ...scar, line: followAnchor(scar.anchor, file.lines) }));
  return [...moved, ...typed, ...beside].sort((a, b) => a.line - b.line);
}
