import { existsSync, readFileSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { t } from "@vscode/l10n";
import { resolveTree } from "../../git/change";
import { readBlobs } from "../../git/content/blobs";
import type { Entry } from "../../git/entry";
import { listOutsideSparseCheckout, listSide } from "../../git/list";
import { requireRepository, type Project } from "../../git/repository";
import type { CustomRules, Policy } from "../../rules";
import { KanzakiError } from "../../system/error";
import { confine, isOutside, listIfPresent, pathFrom } from "../../system/files";
import { decodeSettings } from "../../text/decode-lines";

const MAX_BYTES = 2_000_000;
/** Both sides would count, so an ignore list would skip what one of them had taken out. */
const CONFLICT_MARKERS = [/^<{7} /m, /^={7}\r?$/m, /^>{7} /m];

export function policyOnDisk(root: string, custom?: CustomRules): Policy {
  async function read(path: string): Promise<string> {
    const isOwnChoice = custom?.trusted && isOutside(path) && pathFrom(root, resolve(root, custom.path)) === path;
    const absolute = isOwnChoice ? resolve(root, path) : confine(root, path);
    const stats = statSync(absolute);
    if (!stats.isFile()) {
      throw new KanzakiError("bad-input", t`${path} is not a file. It should be a text file.`);
    }
    if (stats.size > MAX_BYTES) {
      throw new KanzakiError("too-large", t`${path} is larger than ${MAX_BYTES / 1e6} MB. Shorten it.`);
    }
    const text = await decodeSettings(readFileSync(absolute), path);
    if (CONFLICT_MARKERS.every((marker) => marker.test(text))) {
      throw new KanzakiError("bad-input", t`${path} holds the markers of a merge conflict. Resolve it, and try again.`);
    }
    return text;
  }

  return {
    origin: root,
    list: (folder) => listIfPresent(confine(root, folder)).map((name) => `${folder}/${name}`),
    async read(paths) {
      const present = paths.filter((path) => existsSync(resolve(root, path)));
      return new Map(
        await Promise.all(
          present.map(async (path) => [path, await read(path).catch((error: unknown) => error as Error)] as const),
        ),
      );
    },
  };
}

/** The disk, and the index for what a sparse checkout leaves out. */
export async function policyOfCheckout(project: Project, custom?: CustomRules): Promise<Policy> {
  const onDisk = policyOnDisk(project.root, custom);
  const leftOut = policyIn(
    project,
    project.repository ? await listOutsideSparseCheckout(project.repository) : [],
    "HEAD",
  );
  return {
    origin: onDisk.origin,
    list: (folder) => [...onDisk.list(folder), ...leftOut.list(folder)],
    read: async (paths) => new Map([...(await onDisk.read(paths)), ...(await leftOut.read(paths))]),
  };
}

/** As committed at `revision`, where the change under review cannot have touched it. */
export async function policyAt(project: Project, revision: string): Promise<Policy> {
  const entries = await listSide(project, { tree: await resolveTree(requireRepository(project), revision) });
  return { ...policyIn(project, entries, revision), paths: entries.map((entry) => entry.path) };
}

export function policyIn(project: Project, entries: Entry[], revision: string): Policy {
  return {
    origin: revision,
    list: (folder) => entries.map((entry) => entry.path).filter((path) => posix.dirname(path) === folder),
    async read(paths) {
      const wanted = new Set(paths);
      const present = entries.filter((entry) => wanted.has(entry.path));
      const blobs = await readBlobs(
        project,
        present.flatMap(({ kind, after = "" }) => (kind === "file" ? after : [])),
      );
      const read = async ({ path, after = "" }: Entry) =>
        [path, await textOf(path, blobs.get(after), revision)] as const;
      return new Map(await Promise.all(present.map(read)));
    },
  };
}

async function textOf(path: string, bytes: Buffer | undefined, revision: string): Promise<string | Error> {
  return bytes
    ? decodeSettings(bytes, path).catch((error: unknown) => error as Error)
    : new KanzakiError("bad-input", t`${path} at ${revision} is not a text file. Commit it as one, in UTF-8.`);
}
