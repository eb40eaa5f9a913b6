import { memoize } from "../system/memoize";
import { globTest } from "./globs";

export interface Matches {
  count: number;
  /** The first few. */
  examples: string[];
}

const MOST_EXAMPLES = 8;
const SETTINGS = /(^|\/)\.kanzaki\/(rules\.md|ignore|\.gitignore)$/;

/** An editor asks again at every key, of the same paths and nearly the same globs. */
const knownMatches = memoize<string[], Map<string, Matches>>(() => new Map());

/** The paths that a list of globs takes. Kanzaki's own settings are never reviewed, so they do not count. */
export function matchesOf(globs: string[], folder: string, paths: string[]): Matches {
  const known = knownMatches(paths);
  const key = JSON.stringify([folder, globs]);
  let matches = known.get(key);
  if (!matches) {
    const taken = paths.filter(globTest(globs, folder)).filter((path) => !SETTINGS.test(path));
    matches = { count: taken.length, examples: taken.slice(0, MOST_EXAMPLES) };
    known.set(key, matches);
  }
  return matches;
}
