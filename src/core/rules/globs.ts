import { isTooComplex, matcherFor } from "./glob-matcher";
import { withAsciiSyntax } from "./markdown/ascii-syntax";

export type PathTest = (path: string) => boolean;

export function hasWildcard(glob: string): boolean {
  return /\*|\{[^{},]*,/.test(withAsciiSyntax(glob)) || isExclusion(glob);
}

export function isExclusion(glob: string): boolean {
  return /^![^!\s]/.test(withAsciiSyntax(glob));
}

/** Whether a path under `folder` is taken by some glob and excluded by none. No globs take everything. */
export function globTest(globs: string[], folder: string): PathTest {
  const { included, excluded } = sortGlobs(globs, nameTest);
  return (path) => {
    const name = nameIn(folder, path);
    if (name === undefined) {
      return false;
    }
    const matches = (test: PathTest) => test(name);
    return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
  };
}

/** Splits globs into inclusions and exclusions, and maps each one, without its "!", through `make`. */
export function sortGlobs<Made>(globs: string[], make: (glob: string) => Made) {
  return {
    included: globs.filter((glob) => !isExclusion(glob)).map((glob) => make(glob)),
    excluded: globs.filter(isExclusion).map((glob) => make(glob.slice(1))),
  };
}

/** A path as the globs of `folder` see it, if it is in that folder. */
export function nameIn(folder: string, path: string): string | undefined {
  const prefix = folder === "" ? "" : `${folder}/`;
  return path.startsWith(prefix) ? comparable(path.slice(prefix.length)).replace(/^(\.\.\/)+/, "") : undefined;
}

/** Whether one glob takes a name that `nameIn` gave. */
export function nameTest(written: string): PathTest {
  const glob = comparable(written).trim();
  if (isTooComplex(glob)) {
    return () => false;
  }
  // A backslash is either a Windows separator or a Markdown escape.
  const matchers = [...new Set([glob.replace(/[\\¥]/g, "/"), glob.replaceAll("\\", "")])]
    .filter((reading) => reading !== "")
    .flatMap(anchor)
    .map((pattern) => matcherFor(withLiteralNames(pattern)));
  // Looking for the glob's longest word is much faster than the regular expression, and rejects most names.
  const words = glob.replace(/[[{(].*[\]})]/, "*").split(/[^\p{L}\p{N}]/u);
  const [word = ""] = words.sort((a, b) => b.length - a.length);
  return (name) => name.includes(word) && matchers.some((matches) => matches(name));
}

/** macOS gives names decomposed, and a line break in a name must not hide it from `*`. */
function comparable(name: string): string {
  if (!/[^ -~]/.test(name)) {
    return name.toLowerCase();
  }
  return withAsciiSyntax(name.normalize("NFC"))
    .toLowerCase()
    .replace(/[\r\n]/g, " ");
}

/** The patterns for a glob, which matches at any depth unless it starts with a slash. */
function anchor(glob: string): string[] {
  const plain = glob.replace(/^\.\//, "/").replace(/\*\*(?=[^/*])/g, "**/*");
  const placed = plain.startsWith("/") ? plain.slice(1) : `**/${plain}`;
  if (plain.endsWith("/")) {
    return [`${placed}**/*`];
  }
  // A plain name takes the folder of that name too, as it does in .gitignore.
  return plain.includes("*") ? [placed] : [placed, `${placed}/**/*`];
}

/** `(auth)`, `[id]` and `+page` are names in real paths. `(js|ts)`, `[jt]` and `[0-9]` are choices. */
function withLiteralNames(pattern: string): string {
  const parts = /(?<choice>[@+!]?\([^()|]*\|[^()]*\))|(?<name>(?<=^|\/)\[+[^[\]/]*\]+(?=$|[/.]))|\[!|[()+@!|"]/g;
  return pattern.replace(parts, (part: string, choice?: string, name?: string) => {
    if (part === "[!") {
      return "[^";
    }
    const isChoice = choice !== undefined || (name !== undefined && /^\[(\w-\w)+\]$/.test(name));
    return isChoice ? part : part.replace(/[()+@!|"[\]]/g, "\\$&");
  });
}
