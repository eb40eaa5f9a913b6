// From the bytes of a file's sides to its lines.
import { isSourcePath } from "../../system/source-paths";
import { looksBinary, printableParts, SAMPLE_BYTES } from "../../text/binary";
import { changedInBoth, compareLines, type Edits, type DiffLine } from "../../text/compare-lines";
import { encodingOf } from "../../text/decode";
import { decodeLines, WIDE_TEXT, type DecodedLines } from "../../text/decode-lines";

export interface Versions {
  after: Buffer | undefined;
  /** One for each parent, with git's edits against it. None for a file that is read as it stands. */
  before: { bytes: Buffer | undefined; edits: Edits | undefined }[];
}

/** A source file is never binary, and nor is a file that was text before the change. So added bytes cannot hide one. */
export function isBinaryFile(path: string, { before, after }: Versions): boolean {
  const isBinary = (bytes: Buffer) => {
    const start = bytes.toString("latin1", 0, SAMPLE_BYTES);
    // UTF-16 and UTF-32 have single NULs or a few. Object files and databases have long runs of them.
    const isWideText =
      WIDE_TEXT.test(start) && !looksBinary(Buffer.from(start.replace(/(?<!\0)\0{1,6}/g, ""), "latin1"));
    return looksBinary(bytes) && !start.startsWith("#!") && !isWideText;
  };
  const sides = [after, before[0]?.bytes].filter((bytes): bytes is Buffer => Boolean(bytes?.length));
  return !isSourcePath(path) && sides.length > 0 && sides.every(isBinary);
}

/** Each side is decoded on its own, since a change may convert a file. */
export async function textLines({ before, after }: Versions, declared: string | undefined): Promise<DiffLine[]> {
  const read = async (bytes: Buffer = Buffer.alloc(0)) => decodeLines(bytes, await encodingOf(bytes, declared));
  const current = await read(after);
  const comparisons = await Promise.all(
    before.map(async ({ bytes, edits }) => compareDecoded(await read(bytes), current, edits)),
  );
  return comparisons.length > 0
    ? comparisons.reduce(changedInBoth)
    : current.texts.map((text, index) => ({ kind: "kept", number: index + 1, text, ...current.irregular.get(index) }));
}

async function compareDecoded(
  before: DecodedLines,
  after: DecodedLines,
  edits: Edits | undefined,
): Promise<DiffLine[]> {
  const lines = await compareLines(before.texts, after.texts, edits);
  return after.irregular.size === 0
    ? lines
    : lines.map((line) => (line.kind === "removed" ? line : { ...line, ...after.irregular.get(line.number - 1) }));
}

/** A binary file has no text. Pattern rules still read the ASCII in it, so that no script can hide among its bytes. */
export function binaryLines({ before, after }: Versions): DiffLine[] {
  const old = new Set(before.flatMap(({ bytes }) => (bytes ? printableParts(bytes) : [])));
  return (after ? printableParts(after) : []).flatMap((ascii, index): DiffLine | [] =>
    ascii === ""
      ? []
      : { kind: before.length === 0 || old.has(ascii) ? "kept" : "added", number: index + 1, text: "", ascii },
  );
}
