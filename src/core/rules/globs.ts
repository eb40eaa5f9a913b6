import micromatch from "micromatch";
import { fold } from "./fold";

export type PathTest = (path: string) => boolean;

export function hasWildcard(glob: string): boolean {
  return /\*|\{[^{},]*,/.test(fold(glob)) || isExclusion(glob);
}

export function isExclusion(glob: string): boolean {
  return /^![^!\s]/.test(fold(glob));
}

/** Whether a path under `folder` is taken by some glob and excluded by none. No globs take everything. */
export function globTest(globs: string[], folder: string): PathTest {
  const included = globs.filter((glob) => !isExclusion(glob)).flatMap(compile);
  const excluded = globs.filter(isExclusion).flatMap((glob) => compile(glob.slice(1)));
  const prefix = folder === "" ? "" : `${folder}/`;

  return (path) => {
    if (!path.startsWith(prefix)) {
      return false;
    }
    const inner = comparable(path.slice(prefix.length)).replace(/^(\.\.\/)+/, "");
    const matches = (pattern: RegExp) => pattern.test(inner);
    return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
  };
}

/** macOS gives names decomposed, and a line break in a name must not hide it from `*`. */
function comparable(name: string): string {
  return fold(name.normalize("NFC")).replace(/[\r\n]/g, " ");
}

function compile(written: string): RegExp[] {
  const glob = comparable(written).trim();
  // A backslash is either a Windows separator or a Markdown escape.
  return [...new Set([glob.replace(/[\\¥]/g, "/"), glob.replaceAll("\\", "")])]
    .filter((reading) => reading !== "")
    .flatMap(place)
    .map((pattern) => micromatch.makeRe(withLiteralNames(pattern), { dot: true, nocase: true, windows: false }));
}

function place(glob: string): string[] {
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
