// Which glob someone meant by a name that matches no file.
import { foldersAbove } from "../../system/files";
import { groupBy } from "../../system/group-by";
import { memoizeBy } from "../../system/memoize";
import { nameIn } from "../globs";
import { withAsciiSyntax } from "../markdown/ascii-syntax";
import { matchesOf } from "../matches";
import { isTypoOf } from "../parse/typos";

/** The files that a rules file governs. */
export interface Files {
  folder: string;
  paths: string[];
}

/** One letter turns a shorter name into another word, as "api" into "app". There, only swapped letters count. */
const LONG_NAME = 4;

export function takesSome(glob: string, { folder, paths }: Files): boolean {
  return matchesOf([glob], folder, paths).count > 0;
}

/** `*.ts` for `.ts`, or `src/**` for `scr/**`, if that matches a file. */
export function globMeantBy(written: string, files: Files): string | undefined {
  const glob = withAsciiSyntax(written);
  const guesses = [() => (isExtension(glob) ? `*${glob}` : glob), () => respell(glob, files)];
  return guesses.map((guess) => guess()).find((guess) => guess !== glob && takesSome(guess, files));
}

/** ".NET" is none. */
export function isExtension(glob: string): boolean {
  return /^(?:\.[a-z][a-z\d]*)+$/.test(glob);
}

export function isFolderName(name: string, { folder, paths }: Files): boolean {
  return namesIn(paths, folder).folders.has(name.toLowerCase());
}

function respell(glob: string, { folder, paths }: Files): string {
  const { spellings, byLength } = namesIn(paths, folder);
  return glob.replace(/[^/]+/g, (part) => {
    const name = part.toLowerCase();
    if (spellings.has(name) || /[*?{[]/.test(name)) {
      return part;
    }
    const near = [0, 1, -1].flatMap((more) => byLength.get(name.length + more) ?? []);
    const meant = near.find(
      (it) => isTypoOf(name, it) && (name.length >= LONG_NAME || lettersOf(it) === lettersOf(name)),
    );
    return spellings.get(meant ?? name) ?? part;
  });
}

const lettersOf = (name: string) => name.split("").sort().join("");

/** The names of folders and files, in lower case. Folders come first, as the likelier guess. */
const namesIn = memoizeBy((paths: string[], folder: string) => {
  const inside = paths.filter((path) => nameIn(folder, path) !== undefined);
  const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);
  const folders = [...new Set(inside.flatMap(foldersAbove))]
    .filter(({ length }) => length > folder.length)
    .map(lastPart);
  const spellings = new Map([...folders, ...inside.map(lastPart)].map((name) => [name.toLowerCase(), name]));
  return {
    folders: new Set(folders.map((name) => name.toLowerCase())),
    spellings,
    byLength: groupBy(spellings.keys(), ({ length }) => length),
  };
});
