import { memoize, memoizeByText } from "../system/memoize";
import { nameIn, nameTest, sortGlobs } from "./globs";

export interface Matches {
  count: number;
  /** The first few. */
  examples: string[];
}

const MOST_EXAMPLES = 8;
const SETTINGS = /(^|\/)\.kanzaki\/(rules\.md|sources\.json|ignore|\.gitignore)$/;

/** Cached, because the editor asks on every keystroke with the same paths and nearly the same globs. */
const matchersFor = memoize((paths: string[]) => memoizeByText((folder) => matcherIn(folder, paths)));

/** The paths that a list of globs takes, as `globTest` would. Kanzaki's own settings do not count. */
export function matchesOf(globs: string[], folder: string, paths: string[]): Matches {
  return matchersFor(paths)(folder)(JSON.stringify(globs));
}

function matcherIn(folder: string, paths: string[]) {
  const files = paths.flatMap((path) => {
    const name = nameIn(folder, path);
    return name === undefined || SETTINGS.test(name) ? [] : { path, name };
  });
  const pathsTakenBy = memoizeByText((glob) => {
    const takes = nameTest(glob);
    return files.filter(({ name }) => takes(name)).map(({ path }) => path);
  });

  return memoizeByText((list): Matches => {
    const { included, excluded } = sortGlobs(JSON.parse(list) as string[], pathsTakenBy);
    const taken = new Set(included.length > 0 ? [] : files.map(({ path }) => path));
    included.forEach((some) => some.forEach((path) => taken.add(path)));
    excluded.forEach((some) => some.forEach((path) => taken.delete(path)));
    return { count: taken.size, examples: [...taken].slice(0, MOST_EXAMPLES) };
  });
}
