// Which lines two versions of a file share. The time to find the most of them grows with the square of the edits.
import { diffArrays } from "diff";

interface Line {
  text: string;
  number: number;
}

type Pair = [before: Line, after: Line];

/** Up to this many edits, the comparison is exact. */
const EXACT_EDITS = 1000;
/** Past that, the file is compared in stretches, which share the time that this many edits would take. */
const MOST_EDITS = 4000;
const FEWEST_EDITS = 50;

/** The numbers of the kept lines, on each side. */
export function commonLines(before: string[], after: string[]): [before: number, after: number][] {
  const [old, now] = [numbered(before), numbered(after)];
  const pairs = matchExactly(old, now, EXACT_EDITS) ?? matchInStretches(alsoIn(old, after), alsoIn(now, before));
  return pairs.map(([one, other]) => [one.number, other.number]);
}

function numbered(texts: string[]): Line[] {
  return texts.map((text, index) => ({ text, number: index + 1 }));
}

/** A line that only one side has is an edit for sure, so it need not be searched for. */
function alsoIn(lines: Line[], others: string[]): Line[] {
  const texts = new Set(others);
  return lines.filter(({ text }) => texts.has(text));
}

function matchExactly(before: Line[], after: Line[], maxEditLength: number): Pair[] | undefined {
  const textsOf = (lines: Line[]) => lines.map(({ text }) => text);
  let [old, now] = [0, 0];
  return diffArrays(textsOf(before), textsOf(after), { maxEditLength })?.flatMap(({ added, removed, count }) => {
    const kept = added || removed ? [] : before.slice(old, old + count).map((it, at) => [it, after[now + at]] as Pair);
    old += added ? 0 : count;
    now += removed ? 0 : count;
    return kept;
  });
}

/** A stretch that differs too much counts as rewritten. */
function matchInStretches(before: Line[], after: Line[]): Pair[] {
  const stretches: Pair[][] = [];
  let work = MOST_EDITS ** 2;
  let [old, now] = [0, 0];
  for (const [oldEnd, newEnd] of [...anchorsOf(before, after), [before.length, after.length] as const]) {
    const limit = Math.max(FEWEST_EDITS, Math.floor(Math.sqrt(work)));
    const kept = matchExactly(before.slice(old, oldEnd), after.slice(now, newEnd), limit) ?? [];
    work = Math.max(0, work - Math.min(limit, oldEnd - old + newEnd - now - 2 * kept.length) ** 2);
    stretches.push(kept);
    [old, now] = [oldEnd, newEnd];
  }
  return stretches.flat();
}

/** Where the stretches start: the most lines that stand once on each side, and in the same order. */
function anchorsOf(before: Line[], after: Line[]): (readonly [number, number])[] {
  interface Chain {
    place: readonly [number, number];
    earlier: Chain | undefined;
  }
  const inAfter = placesOfUnique(after);
  // For each length, the chain that ends earliest in `after`.
  const chains: Chain[] = [];
  for (const [text, old] of placesOfUnique(before)) {
    const now = inAfter.get(text);
    if (now !== undefined) {
      let [low, high] = [0, chains.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        [low, high] = (chains[middle] as Chain).place[1] < now ? [middle + 1, high] : [low, middle];
      }
      chains[low] = { place: [old, now], earlier: chains[low - 1] };
    }
  }

  const anchors: Chain["place"][] = [];
  for (let chain = chains.at(-1); chain; chain = chain.earlier) {
    anchors.push(chain.place);
  }
  return anchors.reverse();
}

function placesOfUnique(lines: Line[]): Map<string, number> {
  const places = new Map<string, number>();
  lines.forEach(({ text }, index) => places.set(text, places.has(text) ? -1 : index));
  return new Map([...places].filter(([, index]) => index >= 0));
}
