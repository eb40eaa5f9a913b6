import { isUtf8 } from "node:buffer";
import { encodingNamed, type Encoding } from "../system/text";
import { listAttributes } from "./list";
import type { Project } from "./repository";

/** The first is git-gui's, and changes nothing in the repository. With the second, git stores the file as UTF-8. */
const ATTRIBUTES = ["encoding", "working-tree-encoding"];

/** What .gitattributes says of the files that are not UTF-8, by path. */
export async function declaredEncodings(project: Project, files: { path: string; bytes: Buffer }[]) {
  const paths = files.filter(({ bytes }) => !isUtf8(bytes)).map(({ path }) => path);
  const declared = new Map<string, Encoding | undefined>();
  for (const [path, values] of await listAttributes(project, "disk", paths, ATTRIBUTES)) {
    declared.set(path, await encodingNamed(values.encoding ?? values["working-tree-encoding"] ?? ""));
  }
  return declared;
}
