// A copy of a file's code from when a scar was left. It shows later what the agent did about the scar.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../../git/checkout";
import type { Repository } from "../../git/repository";
import { readCommitted } from "../../git/search";
import { writeDisposable } from "../../storage/write";
import { digest } from "../../system/digest";
import { isUnwritable } from "../../system/error";
import { listIfPresent, readIfPresent, removeIfPresent, statsAt } from "../../system/files";
import { memoizeBy } from "../../system/memoize";
import { splitLines } from "../../text/lines";
import { codeHashOf, codeOf, lineAfterRemoving } from "../code";
import { decodeTextFile } from "../files/text-file";
import type { ScarRecord } from "../records";
import { scarredFile, type ScarredFile } from "../scar";

const MAX_TEXT_LENGTH = 2_000_000;
const MAX_FILES = 3000;
const MAX_BYTES = 50_000_000;

/** Saves the file as it is now, for a new scar on `line`. A reject also needs HEAD's version, to know its change. */
export async function withSnapshot(
  repository: Repository,
  record: ScarRecord,
  file: ScarredFile,
  line: number,
): Promise<ScarRecord> {
  const code = save(file, repository);
  const committed = code && record.kind === "reject" ? await saveCommitted(file, repository) : undefined;
  const snapshot = code === undefined ? undefined : { code, committed, line: lineAfterRemoving(file.comments, line) };
  return { ...record, codeHash: codeHashOf(file), snapshot };
}

/** Undefined once it has been pruned. */
export function readSnapshot(checkout: Checkout, name: string | undefined): string[] | undefined {
  const bytes = name === undefined ? undefined : readIfPresent(join(folderOf(checkout), name));
  return bytes && splitLines(bytes.toString());
}

const saveCommitted = memoizeBy(async ({ path }: ScarredFile, repository: Repository) => {
  const [{ bytes } = { bytes: Buffer.alloc(0) }] = await readCommitted(repository, [path]);
  const { text } = await decodeTextFile(repository, path, bytes);
  return save(await scarredFile(repository, path, text), repository);
});

/** Returns its name. Without room for it, the scar is left all the same. */
const save = memoizeBy((file: ScarredFile, checkout: Checkout): string | undefined => {
  if (file.text.length > MAX_TEXT_LENGTH) {
    return undefined;
  }
  const text = codeOf(file)
    .map((line) => `${line}\n`)
    .join("");
  const [folder, name] = [folderOf(checkout), digest(text)];
  try {
    if (!existsSync(join(folder, name))) {
      writeDisposable(join(folder, name), text);
      prune(folder);
    }
    return name;
  } catch (error) {
    if (isUnwritable(error)) {
      return undefined;
    }
    throw error;
  }
});

function prune(folder: string): void {
  let bytes = 0;
  listIfPresent(folder)
    .map((name) => ({ name, stats: statsAt(join(folder, name)) }))
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .filter(({ stats }, index) => (bytes += stats?.size ?? 0) > MAX_BYTES || index >= MAX_FILES)
    .forEach(({ name }) => removeIfPresent(join(folder, name)));
}

function folderOf({ gitDir }: Checkout): string {
  return join(gitDir, "kanzaki", "scar-snapshots");
}
