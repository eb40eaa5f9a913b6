// What .gitattributes says about the files of a change, and how far that can be believed.
import { resolveTree, type Change } from "../../git/change";
import type { Side } from "../../git/diff";
import { listAttributes } from "../../git/list";
import { requireRepository, type Project } from "../../git/repository";
import { mayEncrypt } from "../../git/secret";
import { isEncryptingFilter } from "../../system/secrets";

export interface Attributes {
  /** False takes back what the file's name says. */
  generated?: boolean;
  binary?: boolean;
  /** "by-change" when the revision that the rules come from has no such filter. */
  encrypted?: "always" | "by-change";
  atOldPath?: Attributes;
}

const NAMES = ["linguist-generated", "diff", "filter"];

export function isAttributesFile(path: string): boolean {
  return /(^|\/)\.gitattributes$/i.test(path);
}

/** By path. With `policyFrom`, an attribute excuses a file only if that revision has it too. */
export async function readAttributes(
  project: Project,
  change: Change,
  policyFrom?: string,
): Promise<Map<string, Attributes>> {
  const paths = change.entries.flatMap(({ path, oldPath }) => [path, oldPath ?? []].flat());
  const read = (side: Side) => listAttributes(project, side, paths, NAMES);
  const [own, others] = await Promise.all([
    read(change.side),
    Promise.all(otherSides(project, change, paths).map(read)),
  ]);
  const isAnySet = [own, ...others].some((it) => it.size > 0);
  const trusted =
    policyFrom !== undefined && isAnySet
      ? await read({ tree: await resolveTree(requireRepository(project), policyFrom) })
      : undefined;

  const agreed = (path: string, name: string) => {
    const value = own.get(path)?.[name];
    return !trusted || trusted.get(path)?.[name] === value ? value : undefined;
  };
  const machineMade = (path: string): Attributes => {
    const generated = agreed(path, "linguist-generated");
    return {
      generated: generated === undefined ? undefined : generated === "set" || generated === "true",
      binary: agreed(path, "diff") === "unset",
    };
  };

  return new Map(
    change.entries.map(({ path, oldPath = path }): [string, Attributes] => {
      const encrypts = (side: typeof own) => [path, oldPath].some((it) => isEncryptingFilter(side.get(it)?.filter));
      const since = !trusted || encrypts(trusted) ? "always" : "by-change";
      const encrypted = [own, ...others].some(encrypts) ? since : undefined;
      return [path, { ...machineMade(path), encrypted, atOldPath: machineMade(oldPath) }];
    }),
  );
}

/** For files of the working tree. */
export function attributesOnDisk(project: Project, entries: Change["entries"]): Promise<Map<string, Attributes>> {
  return readAttributes(project, { entries, side: "disk" });
}

/** A file is also secret if its filter is named only on disk so far, or was named until this change. */
function otherSides({ repository }: Project, { side, base }: Change, paths: string[]): Side[] {
  return [
    ...(side !== "disk" && repository && mayEncrypt(repository, paths) ? (["disk"] as const) : []),
    ...(base !== undefined && paths.some(isAttributesFile) ? [{ tree: base }] : []),
  ];
}
