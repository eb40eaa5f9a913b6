// Which files a convention is for, as globs of the root's rules file.
import { posix } from "node:path";
import { isExclusion, matchesOf } from "../../rules";

export interface Scope {
  /** "" for the root. */
  folder: string;
  /** As the convention file has them, counted from `folder`. None means all of it. */
  globs: string[];
}

export const EVERYWHERE: Scope = { folder: "", globs: [] };

export function globsOfScope({ folder, globs }: Scope): string[] {
  // Other tools count a glob with a slash from its folder. A rules file needs a leading slash for that.
  const placed = globs.map((glob) => inFolder(folder, glob.replace(/^(!?)(?:\.?\/|(?!!|\*\*\/)(?=.*\/.))/, "$1/")));
  return folder === "" || placed.some(isInclusion) ? placed : [`/${folder}/**`, ...placed];
}

/** The globs for a rule that is for `wanted` files. They never take more than `scope`. Nothing if `wanted` names no file. */
export function narrowed(scope: Scope, wanted: string[], paths: string[]): string[] | undefined {
  const { folder } = scope;
  const whole = globsOfScope(scope);
  const count = (globs: string[]) => matchesOf(globs, "", paths).count;
  const inside = (glob: string) => inFolder(folder, folder === "" ? glob : withoutFolder(folder, glob));

  const asked = wanted.filter((glob) => isInclusion(glob) && !/^\/?\*\*?(\/\*)?$/.test(glob));
  const included = asked.map(inside).filter((glob) => count([glob]) > 0);
  const excluded = [...whole, ...wanted].filter((glob) => isExclusion(glob) && count([glob.slice(1)]) > 0);
  if (asked.length > 0 && included.length === 0) {
    return undefined;
  }
  const own = whole.filter(isInclusion);
  const isWithin = included.length > 0 && (own.length === 0 || count([...own, ...included]) === count(own));
  return [...new Set([...(isWithin ? included : own), ...excluded])];
}

function isInclusion(glob: string): boolean {
  return !isExclusion(glob);
}

function inFolder(folder: string, glob: string): string {
  if (isExclusion(glob)) {
    return `!${inFolder(folder, glob.slice(1))}`;
  }
  // Without a wildcard, a bracket turns into a title once its folder is gone, and its rules apply to every file.
  const wild = glob.replace(/\/$/, "/**");
  if (folder === "") {
    return wild.replace(/^\*\*\/(?=\*[^*/]+$)/, "");
  }
  return posix.join("/", folder, /^(\/|\*\*\/)/.test(wild) ? "" : "**", wild.replace(/(^|\/)\.\.(?=\/)/g, ""));
}

/** A glob may be written from the root, or from the folder. */
function withoutFolder(folder: string, glob: string): string {
  const plain = glob.replace(/^\.?\//, "");
  return plain.startsWith(`${folder}/`) ? plain.slice(folder.length).replace(/^\/$/, "/**") : glob;
}
