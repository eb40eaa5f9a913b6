// Scars in a text that an editor holds, which may differ from the file.
import type { Checkout } from "../git/checkout";
import { follow } from "./anchor";
import { sightingsIn } from "./origin";
import { byWords, byWordsAndPlace, pairOff } from "./pair";
import { committedScarOf, scarredFile, type Scar } from "./scar";

/** Each of the `known` scars keeps its id and origin. Any other comment was typed into the buffer. */
export async function scarsInBuffer(checkout: Checkout, path: string, text: string, known: Scar[]): Promise<Scar[]> {
  const file = await scarredFile(checkout, path, text);
  const sightings = new Set(sightingsIn(file));
  const candidates = new Set(known.filter(({ under }) => under !== undefined));
  const pairs = [...pairOff(sightings, candidates, byWordsAndPlace), ...pairOff(sightings, candidates, byWords)];

  const moved = pairs.map(([{ comment }, scar]) => {
    const isDisplaced = scar.comment && scar.comment.target !== scar.line;
    return { ...scar, comment, line: isDisplaced ? follow(scar.anchor, file.lines) : comment.target };
  });
  const typed = [...sightings].map(({ comment }): Scar => ({ ...committedScarOf(file, comment), origin: "user" }));
  const beside = known
    .filter(({ under }) => under === undefined)
    .map((scar) => ({ ...scar, line: follow(scar.anchor, file.lines) }));
  return [...moved, ...typed, ...beside].sort((a, b) => a.line - b.line);
}
