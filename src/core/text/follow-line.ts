// The one way to find a line of one version of a file in another version.
import { groupBy } from "../system/group-by";
import { compareLines, type DiffLine } from "./compare-lines";

export interface FollowedLine {
  line: number;
  /** It was rewritten or deleted, so `line` is what stands in its place. */
  isGone: boolean;
}

/** Follows lines through edits around them, changes of indentation and moves. Line numbers start at 1. */
export async function lineFollower(from: string[], to: string[]): Promise<(line: number) => FollowedLine> {
  const [old, now] = [from, to].map((lines) => lines.map((text) => text.trim())) as [string[], string[]];
  const exact = placesIn(await compareLines(from, to));
  // Without its indentation, one `}` is like any other.
  const places = betterOf(exact, placesIn(await compareLines(old, now))).map((place, index) =>
    isKept(exact[index]) && !hasWords(old[index]) ? exact[index] : place,
  );
  const taken = new Set(places.filter(isKept).map(({ line }) => line - 1));

  return (line) => {
    const index = Math.min(line, from.length) - 1;
    const place = places[index] ?? { line: 1, isGone: false };
    const moved = place.isGone ? movedTo(old, index, now, taken) : -1;
    return moved === -1
      ? { ...place, line: Math.max(1, Math.min(place.line, to.length)) }
      : { line: moved + 1, isGone: false };
  };
}

function isKept(place: FollowedLine | undefined): place is FollowedLine {
  return place?.isGone === false;
}

function hasWords(line = ""): boolean {
  return /[\p{L}\p{N}]/u.test(line);
}

/** Where a diff puts each old line. The lines of a replaced block pair up, in order, with those that replaced them. */
function placesIn(diff: DiffLine[]): FollowedLine[] {
  const added = new Set(diff.filter(({ kind }) => kind === "added").map(({ number }) => number));
  let replacement = 0;
  return diff.flatMap(({ kind, number }, index) => {
    if (kind !== "removed") {
      return kind === "kept" ? { line: number, isGone: false } : [];
    }
    const continuesBlock = diff[index - 1]?.kind === "removed";
    replacement = continuesBlock ? replacement + Number(added.has(replacement + 1)) : number;
    return { line: replacement, isGone: true };
  });
}

/**
 * A diff that ignores indentation follows a block into an `if`. But it takes a new, deeper `return null` for the old
 * one below it. So where the two diffs disagree, it wins only if it keeps more lines.
 */
function betterOf(exact: FollowedLine[], trimmed: FollowedLine[]): FollowedLine[] {
  const agreeOn = (index: number) => isKept(exact[index]) && exact[index].line === trimmed[index]?.line;
  let agreed = 0;
  const stretches = groupBy(exact.keys(), (index) => (agreeOn(index) ? ++agreed : agreed));
  return [...stretches.values()].flatMap((indexes) => {
    const [one = [], other = []] = [exact, trimmed].map((places) => indexes.flatMap((index) => places[index] ?? []));
    return other.filter(isKept).length > one.filter(isKept).length ? other : one;
  });
}

/** The index of a removed line's copy in `now`, or -1. A common line such as `}` moves only with a neighbour. */
function movedTo(old: string[], index: number, now: string[], taken: Set<number>): number {
  const text = old[index] ?? "";
  const isUnique = hasWords(text) && [old, now].every((lines) => lines.indexOf(text) === lines.lastIndexOf(text));
  const hasSameNeighbour = (at: number) =>
    [-1, 1].some((step) => hasWords(old[index + step]) && old[index + step] === now[at + step]);
  return now.findIndex((other, at) => other === text && !taken.has(at) && (isUnique || hasSameNeighbour(at)));
}
