import { listAttributes } from "../../git/list";
import { openProject } from "../../git/repository";
import { isSecret } from "../../review/skip";

/** Whether a tool such as git-crypt keeps the file plain on disk only. */
export async function hasSecretFilter(root: string, path: string): Promise<boolean> {
  const attributes = await listAttributes(await openProject(root), "disk", [path], ["filter"]);
  return isSecret({ path, status: "present", kind: "file" }, attributes.get(path));
}
