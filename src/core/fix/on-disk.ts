// Fixes in the files of the working tree, for a host that has no buffers.
import { join } from "node:path";
import { t } from "@vscode/l10n";
import { declaredEncodings } from "../git/content/encoding";
import { MAX_FILE_BYTES } from "../git/content/read";
import type { Project } from "../git/repository";
import { ChangedMeanwhile, isWritable, textFileOf, type TextFile } from "../scars";
import { readRegularFile } from "../storage/disk";
import { writeUserFile } from "../storage/user-file";
import { KanzakiError } from "../system/error";
import { looksBinary } from "../text/binary";
import type { FileFix } from "./fix-all";

/** Remembers the bytes that it read, so that a write keeps their encoding and never lands on a newer file. */
export class FilesOnDisk {
  private readonly files = new Map<string, TextFile>();

  constructor(private readonly project: Project) {}

  async read(path: string): Promise<string> {
    const { project } = this;
    const bytes = readRegularFile(project.root, path, MAX_FILE_BYTES);
    if (!bytes || looksBinary(bytes)) {
      throw new KanzakiError("bad-input", t`${path} is not a text file in the working tree. Fix it by hand.`);
    }
    if (!isWritable(project.root, path)) {
      throw new KanzakiError("bad-input", t`${path} is read-only or has a hard link. Fix it by hand.`);
    }
    const file = await textFileOf(bytes, (await declaredEncodings(project, [{ path, bytes }])).get(path));
    if (file.text.includes("\uFFFD")) {
      throw new KanzakiError("bad-input", t`${path} is not UTF-8. Name its encoding in .gitattributes.`);
    }
    this.files.set(path, file);
    return file.text;
  }

  /** Returns the function that writes the fix. Throws if the file's encoding cannot hold it. */
  prepare({ path, edits }: FileFix): () => void {
    const { root } = this.project;
    const file = this.files.get(path);
    const after = file?.withEdits(...edits);
    if (!file || !after) {
      throw new KanzakiError("bad-input", t`The fix has a character that the encoding of ${path} lacks.`);
    }
    return () => {
      if (!readRegularFile(root, path, MAX_FILE_BYTES)?.equals(file.bytes)) {
        throw new ChangedMeanwhile(path);
      }
      writeUserFile(join(root, path), after);
    };
  }
}
