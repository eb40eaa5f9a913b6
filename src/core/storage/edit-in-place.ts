// Edits a file that another program is appending to. Each step is in the journal before it starts.
import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isUnwritable } from "../system/error";
import { unlessMissing } from "../system/files";
import { withLock } from "./lock";
import { readUnlessLink, withFile } from "./disk";
import { clearJournal, journalPath, readJournal, setJournalAside, writeJournal, type Replacement } from "./journal";
import { BeingWritten, writersOf } from "./writers";

/** Holds the place of bytes that are to come or to go. A vertical tab, which hardly any text has. */
const FILLER = 0x0b;
/** No system call cuts a file only if it has not grown. So it is cut only after its writer has paused this long. */
export const PAUSE_MS = 500;
const MAX_ATTEMPTS = 6;

/** Puts `after` in the place of `before`, and keeps what follows. False if the file does not start with `before`. */
export function editInPlace(gitDir: string, step: Replacement): Promise<boolean> {
  return withLock(journalPath(gitDir), async () => {
    await recover(gitDir);
    return edit(gitDir, step);
  });
}

/** Makes a file whole again, if a process was killed while it edited the file. A full disk leaves that for later. */
export async function recoverInterruptedEdit(gitDir: string): Promise<void> {
  try {
    if (fs.existsSync(journalPath(gitDir))) {
      await withLock(journalPath(gitDir), () => recover(gitDir));
    }
  } catch (error) {
    if (!isUnwritable(error)) {
      throw error;
    }
  }
}

async function edit(gitDir: string, { path, before, after }: Replacement): Promise<boolean> {
  const shrinks = after.length < before.length;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { size } = fs.statSync(path);
    await sleep(shrinks ? PAUSE_MS : 0);
    if (after.length !== before.length && writersOf(path).includes("seeks")) {
      break;
    }

    const current = readUnlessLink(path);
    if (!startsWith(current, before)) {
      return false;
    }
    const step = { path, before: current, after: Buffer.concat([after, current.subarray(before.length)]) };
    if ((!shrinks || current.length === size) && (await carryOut(gitDir, step))) {
      return true;
    }
  }
  throw new BeingWritten(path);
}

/** False if the file is as it was. */
async function carryOut(gitDir: string, step: Replacement): Promise<boolean> {
  const { path, before, after } = step;
  writeJournal(gitDir, step);
  try {
    let isDone = startsWith(readUnlessLink(path), before);
    if (isDone && after.length > before.length) {
      // Only an append gets room that no other append can get too.
      withFile(path, fs.constants.O_WRONLY | fs.constants.O_APPEND, (file) => fs.writeFileSync(file, fillerFor(step)));
      isDone = await fillRoom(gitDir, step);
    } else if (isDone) {
      isDone = overwriteAndCut(step);
    }
    clearJournal(gitDir);
    return isDone;
  } catch (error) {
    await recover(gitDir);
    throw error;
  }
}

/** Moves the content into the filler that was appended for it. False if there is none, or too little. */
async function fillRoom(gitDir: string, step: Replacement): Promise<boolean> {
  const { path, before, after } = step;
  const current = readUnlessLink(path);
  const start = current.indexOf(FILLER, before.length);
  if (start < 0 || !startsWith(current, before)) {
    return false;
  }

  const filler = fillerFor(step);
  const length = filler.findIndex((_, index) => current[start + index] !== FILLER);
  if (length >= 0) {
    // The disk is full, and taking the filler out needs the journal's room.
    clearJournal(gitDir);
    await edit(gitDir, { path, before: current.subarray(0, start + length), after: current.subarray(0, start) });
    return false;
  }
  if (start === before.length) {
    return overwriteAndCut(step);
  }
  // Another append came before ours, and has to move too.
  const moved = Buffer.concat([after, current.subarray(before.length, start)]);
  return edit(gitDir, { path, before: current.subarray(0, moved.length), after: moved });
}

/** False if the file has grown, and so could not be cut. It is then as it was. */
function overwriteAndCut(step: Replacement): boolean {
  const { path, before, after } = step;
  const shrinks = after.length < before.length;
  return withFile(path, fs.constants.O_WRONLY, (file) => {
    if (shrinks) {
      // This comes first. After a kill, it tells a file that is not cut yet from one that has grown again.
      writeAt(file, fillerFor(step), after.length);
    }
    writeAt(file, after, 0);
    fs.fsyncSync(file);
    if (shrinks && fs.fstatSync(file).size === before.length) {
      fs.ftruncateSync(file, after.length);
    } else if (shrinks) {
      writeAt(file, before, 0);
      return false;
    }
    return true;
  });
}

/** Finishes a step that adds bytes, and takes back one that removes them. So neither has to cut the file. */
async function recover(gitDir: string): Promise<void> {
  const step = readJournal(gitDir);
  if (!step) {
    return;
  }

  const { path, before, after } = step;
  const current = unlessMissing(() => readUnlessLink(path)) ?? Buffer.alloc(0);
  const [shorter, longer] = after.length < before.length ? [after, before] : [before, after];
  const padded = Buffer.concat([shorter, fillerFor(step)]);
  const isHalfDone = longer.every((byte, index) => current[index] === byte || current[index] === padded[index]);
  const isCut = after.length < before.length && !current.subarray(after.length, before.length).includes(FILLER);
  if (isHalfDone && !isCut) {
    overwriteAndCut({ path, before: longer, after: longer });
  } else if (startsWith(current, before) && after.length > before.length) {
    await fillRoom(gitDir, step);
  } else if (!startsWith(current, before) && !startsWith(current, after)) {
    throw setJournalAside(gitDir, step);
  }
  clearJournal(gitDir);
}

function fillerFor({ before, after }: Replacement): Buffer {
  return Buffer.alloc(Math.abs(after.length - before.length), FILLER);
}

export function startsWith(bytes: Buffer, start: Buffer): boolean {
  return bytes.subarray(0, start.length).equals(start);
}

function writeAt(file: number, bytes: Buffer, position: number): void {
  for (let done = 0; done < bytes.length;) {
    done += fs.writeSync(file, bytes.subarray(done), 0, bytes.length - done, position + done);
  }
}
