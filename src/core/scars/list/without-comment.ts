// Decides about an open scar that has no comment in its file. When in doubt, the scar stays open.
import type { Checkout } from "../../git/checkout";
import { withoutScarLines } from "../anchor";
import { fateOfRejected } from "../answers/rejected-change";
import { codeHashOf, codeOf } from "../code";
import type { ScarRecord } from "../records";
import { refreshedRecord, vanishedRecord, type ScarredFile } from "../scar";

export interface ListedFile extends ScarredFile {
  /** The file is unreadable or too large, so its scars are known only from their records. */
  isUnsearched: boolean;
  isMissing: boolean;
}

export async function recordWithoutComment(
  checkout: Checkout,
  record: ScarRecord,
  file: ListedFile,
): Promise<ScarRecord> {
  if (file.isUnsearched) {
    return refreshedRecord(record, file);
  }
  const codeHash = codeHashOf(file);
  const isCodeSame = codeHash === record.codeHash;
  const hadComment = record.place !== "beside" && !record.isErased;
  // Deleting the comment is how an agent may answer a scar. Deleting nothing else is how the user withdraws one.
  if (hadComment && (record.isDelivered || record.author === "agent" || isCodeSame)) {
    return { ...vanishedRecord(record), codeHash };
  }

  // A file is empty for a moment while it is written, so that decides nothing.
  const isEmpty = file.lines.length === 0 && !file.isMissing;
  if (!isCodeSame && !isEmpty && (await fateOfRejected(checkout, record, codeOf(file))) === "reverted") {
    return { ...vanishedRecord(record), codeHash, revertedFrom: record.codeHash };
  }
  const anchor = hadComment ? withoutScarLines(record.anchor) : record.anchor;
  return { ...refreshedRecord({ ...record, anchor }, file), ...(hadComment && !isEmpty && { isErased: true }) };
}
