import { decode, isSelfEvident } from "../../text/decode";
import { projectOf, type Checkout } from "../checkout";
import type { Side } from "../diff";
import type { Project, Repository } from "../repository";

/** `encoding` is git-gui's, and only labels a file. With `working-tree-encoding`, git stores the file as UTF-8. */
const ATTRIBUTES = ["encoding", "working-tree-encoding"];

/** The encoding that .gitattributes names for each file that needs one. */
export async function declaredEncodings(
  project: Project,
  files: { path: string; bytes: Buffer }[],
  side: Side = "disk",
): Promise<Map<string, string>> {
  const paths = [...new Set(files.filter(({ bytes }) => !isSelfEvident(bytes)).map(({ path }) => path))];
  const declared = new Map<string, string>();
  // A commit may be older than the line that names its encoding. A staged file is read as a clone will read it.
  for (const where of paths.length === 0 ? [] : typeof side === "object" ? ["disk" as const, side] : [side]) {
    const { listAttributes } = await import("../list");
    for (const [path, values] of await listAttributes(project, where, paths, ATTRIBUTES)) {
      declared.set(path, values.encoding ?? values["working-tree-encoding"] ?? "");
    }
  }
  return declared;
}

/** For one file of the working tree. Git is started only when the bytes are not plain UTF-8. */
export async function declaredEncoding(checkout: Checkout | Repository, path: string, ...versions: Buffer[]) {
  const files = versions.filter((bytes) => !isSelfEvident(bytes)).map((bytes) => ({ path, bytes }));
  return files.length > 0 ? (await declaredEncodings(await projectOf(checkout), files)).get(path) : undefined;
}

export async function decodeFile(checkout: Checkout | Repository, path: string, bytes: Buffer): Promise<string> {
  return decode(bytes, await declaredEncoding(checkout, path, bytes));
}
