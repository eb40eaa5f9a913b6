import { t } from "@vscode/l10n";
import { MAX_FILE_BYTES } from "../../git/content/read";
import { listPaths, literal } from "../../git/list";
import type { Repository } from "../../git/repository";
import { BeingWritten } from "../../storage/writers";
import { KanzakiError } from "../../system/error";
import { applyEdit, type TextEdit } from "../../text/ranges";
import { anchorAt, anchorLines } from "../anchor";
import { withSnapshot } from "../answers/snapshots";
import { placeScar, type Placement } from "../comments/place";
import { wordsOf, type Wording } from "../comments/wording";
import { ChangedMeanwhile, isWritable, type Replacement } from "../files/replace-bytes";
import { readBytes, requireInside, decodeTextFile } from "../files/text-file";
import { updateRecords } from "../files/update-records";
import type { ScarRecord } from "../records";
import { newRecord, scarOf, scarredFile, storableFile, type Scar } from "../scar";

export interface ScarRequest extends Wording {
  /** From the repository's root, as git spells it. */
  path: string;
  line: number;
}

const MAX_OPEN_SCARS = 1000;

/**
 * Leaves a scar on disk. `seenText` is the file as the user saw it when choosing the line, and is empty for a
 * deleted file: the scar is refused if other code stands there now.
 */
export async function addScar(repository: Repository, request: ScarRequest, seenText?: string): Promise<Scar> {
  const { root } = repository;
  const { path, line } = request;
  const bytes = await readTarget(repository, path, seenText === "");
  const source = await decodeTextFile(repository, path, bytes ?? Buffer.alloc(0));
  const around = (text: string) => anchorAt(anchorLines(text, false), line).lines.join("\n");
  if (seenText !== undefined && seenText !== source.text && around(seenText) !== around(source.text)) {
    throw new ChangedMeanwhile(path);
  }

  const placement = await placeScar(path, source.text, line, request);
  const edited =
    placement !== "beside" && bytes && isWritable(root, path) ? source.withEdits(placement.edit) : undefined;
  const save = async (place: Placement | "beside", files: Replacement[] = []) => {
    const { record, scar } = await recordAndScar(repository, request, source.text, place);
    await updateRecords(repository, (records) => appendRecord(records, record), files);
    return scar;
  };
  try {
    return await (edited ? save(placement, [{ path, before: source.bytes, after: edited }]) : save("beside"));
  } catch (error) {
    if (error instanceof BeingWritten) {
      return save("beside");
    }
    throw error;
  }
}

/** Records a scar in a file with unsaved edits. The caller applies `edit`, if any, to the buffer that has `text`. */
export async function addScarToBuffer(
  repository: Repository,
  request: ScarRequest,
  text: string,
): Promise<{ scar: Scar; edit?: TextEdit }> {
  requireInside(request.path);
  const placement = await placeScar(request.path, text, request.line, request);
  const { record, scar } = await recordAndScar(repository, request, text, placement);
  const edit = placement === "beside" ? undefined : placement.edit;
  await updateRecords(repository, (records) => appendRecord(records, { ...record, state: edit ? "unsaved" : "open" }));
  return { scar, edit };
}

async function recordAndScar(
  repository: Repository,
  request: ScarRequest,
  text: string,
  placement: Placement | "beside",
) {
  const { path, line, replyTo } = request;
  const before = await scarredFile(repository, path, text);
  const comment = placement === "beside" ? undefined : placement.comment;
  const after = placement === "beside" ? before : await storableFile(repository, path, applyEdit(text, placement.edit));
  const target = !comment || comment.line > line ? line : comment.line === line ? comment.target : line + 1;
  const record = { ...newRecord(after, target, comment ?? wordsOf(request), comment), replyTo };
  return { record: await withSnapshot(repository, record, before, line), scar: scarOf(record, comment) };
}

export function appendRecord(records: ScarRecord[], record: ScarRecord): ScarRecord[] {
  if (records.filter(({ state }) => state === "open").length >= MAX_OPEN_SCARS) {
    throw new KanzakiError("too-large", t`${MAX_OPEN_SCARS} scars are open already. Resolve some first.`);
  }
  return [...records, record];
}

/** Undefined for a deleted file, which can have a scar too. */
async function readTarget(repository: Repository, path: string, isDeleted: boolean): Promise<Buffer | undefined> {
  const bytes = readBytes(repository.root, path);
  switch (bytes) {
    case "missing":
      if (isDeleted || (await listPaths(repository, "tracked", literal(path))).includes(path)) {
        return undefined;
      }
      throw new KanzakiError("bad-input", t`${path} does not exist. Check the path.`);
    case "folder":
      throw new KanzakiError("bad-input", t`${path} is a folder. Name a file in it.`);
    case "link":
      throw new KanzakiError("unsafe-path", t`${path} is a symbolic link or lies behind one. Name the real file.`);
    case "unreadable":
      throw new KanzakiError("bad-input", t`${path} cannot be read. Check its permissions, and try again.`);
    case "oversized":
      throw new KanzakiError(
        "too-large",
        t`${path} is larger than ${MAX_FILE_BYTES / 1e6} MB. Leave the scar in another file, and name this one.`,
      );
    default:
      return bytes;
  }
}
