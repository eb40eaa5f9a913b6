import { t } from "@vscode/l10n";
import { hasMarker } from "../../scars/marker";
import { splitLines } from "../../text/lines";
import { printable } from "../../text/printable";
import type { ChangedFile } from "../changes/file";
import { linesIn } from "../changes/hunks";

const MAX_LENGTH = 60;
const DEFINITION =
  /^\s*(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|abstract|async)\s+)*(?:function\*?|fn|func|fun|def|class|struct|enum|trait|interface|type|module)\s+(?:\([^)]*\)\s*)?([\p{L}_$][\p{L}\p{N}_$]*)/u;

/** A few words on a change to a text file: the names that it adds or removes, or else its first line with letters. */
export function describeChange({ status, before, after, hunks }: ChangedFile): string {
  if (status === "deleted") {
    return t`Deleted the file`;
  }
  const [old, now] = [splitLines(before), splitLines(after)];
  const added = hunks.flatMap((hunk) => linesIn(now, hunk.after));
  const removed = hunks.flatMap((hunk) => linesIn(old, hunk.before));

  const [defined, dropped] = [onlyIn(namesIn(added), namesIn(old)), onlyIn(namesIn(removed), namesIn(now))];
  if (defined.length > 0) {
    return t`Added ${shorten(defined.join(", "))}`;
  }
  if (dropped.length > 0) {
    return t`Removed ${shorten(dropped.join(", "))}`;
  }

  const [newLines, goneLines] = [onlyIn(trimmed(added), trimmed(removed)), onlyIn(trimmed(removed), trimmed(added))];
  if (newLines.length > 0) {
    return `+ ${shorten(firstWithWords(newLines))}`;
  }
  if (goneLines.length > 0) {
    return goneLines.every(hasMarker) ? t`Took out a scar` : `- ${shorten(firstWithWords(goneLines))}`;
  }
  return t`Changed only spacing or order`;
}

function namesIn(lines: string[]): string[] {
  return lines.flatMap((line) => DEFINITION.exec(line.slice(0, 200))?.[1] ?? []);
}

function trimmed(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

function onlyIn(items: string[], others: string[]): string[] {
  const known = new Set(others);
  return [...new Set(items)].filter((item) => !known.has(item));
}

function firstWithWords(lines: string[]): string {
  return lines.find((line) => /\p{L}/u.test(line) && !hasMarker(line)) ?? lines[0] ?? "";
}

function shorten(text: string): string {
  const characters = Array.from(text.slice(0, 4 * MAX_LENGTH).replace(/\s+/g, " "));
  return printable(
    characters.length > MAX_LENGTH ? `${characters.slice(0, MAX_LENGTH - 1).join("")}…` : characters.join(""),
  );
}
