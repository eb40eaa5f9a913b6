import micromatch from "micromatch";
import { fold } from "./fold";

export type PathTest = (path: string) => boolean;

/** The globs in a bracket. Commas part them, and so do spaces when every piece has a wildcard. */
export function splitGlobs(list: string): string[] {
  const globs = [""];
  let depth = 0;
  for (const character of list) {
    const folded = fold(character);
    depth += folded === "{" ? 1 : folded === "}" ? -1 : 0;
    if (folded === "," && depth <= 0) {
      globs.push("");
    } else {
      globs.push(`${globs.pop() ?? ""}${character}`);
    }
  }
  return globs
    .map((glob) => glob.replace(/(?<=[,、，])\s+/g, "").trim())
    .flatMap((glob) => (glob.split(/\s+/).every(hasWildcard) ? glob.split(/\s+/) : glob))
    .map((glob) => glob.replace(/^[`"']|[`"']$|\\(?=[*_[\]!](?!\.))/g, "").replaceAll("\\*", "*"))
    .filter((glob) => glob !== "");
}

export function hasWildcard(glob: string): boolean {
  return /\*|\{.*,.*\}|^!/.test(fold(glob));
}

/** Whether a path under `folder` is taken by some glob and excluded by none. No globs take everything. */
export function globTest(globs: string[], folder: string): PathTest {
  const folded = globs.map(comparable);
  const included = folded.filter((glob) => !glob.startsWith("!")).flatMap(compile);
  const excluded = folded.filter((glob) => glob.startsWith("!")).flatMap((glob) => compile(glob.slice(1)));
  const prefix = folder === "" ? "" : `${folder}/`;

  return (path) => {
    const inner = comparable(path.slice(prefix.length)).replace(/^(\.\.\/)+/, "");
    const matches = (test: PathTest) => test(inner);
    return path.startsWith(prefix) && (included.length === 0 || included.some(matches)) && !excluded.some(matches);
  };
}

/** macOS gives names decomposed, and a line break in a name must not hide it from `*`. */
function comparable(name: string): string {
  return fold(name.normalize("NFC")).replace(/[\r\n\u2028\u2029]/g, " ");
}

function compile(glob: string): PathTest[] {
  const plain = glob
    .replaceAll("\\", "/")
    .replace(/^\.\//, "")
    .replace(/\*\*(?=[^/*])/g, "**/*");
  const placed = plain.startsWith("/") ? plain.slice(1) : `**/${plain}`;
  // A plain name takes the folder of that name too, as it does in .gitignore.
  const patterns = /(^|\/)$/.test(placed)
    ? [`${placed}**/*`]
    : hasWildcard(plain)
      ? [placed]
      : [placed, `${placed}/**`];

  // Real paths hold these characters. Square brackets can be either a name, as in `[id]`, or a class.
  return patterns
    .flatMap((pattern) => [pattern.replace(/[()+@!|[\]]/g, "\\$&"), pattern.replace(/[()+@!|]/g, "\\$&")])
    .map((pattern) => micromatch.matcher(pattern, { dot: true, nocase: true, windows: false }));
}
