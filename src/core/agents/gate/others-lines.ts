// Where several hands wrote one file, finds what it would hold without this agent's part.
import type { Content, Edit } from "../../edit-log/log";
import { compareLines } from "../../text/compare-lines";
import { maskLines } from "../../text/mask-secrets";

interface TrackedLine {
  text: string;
  /** It is in the file at this step. */
  isPresent: boolean;
  /** It would be there if this agent had done nothing. */
  isOthers: boolean;
  /** This agent wrote it, and another took it out. */
  isTakenAway?: boolean;
}

/** Follows the file from `first` to `last`. The `edits`, oldest first, are others'; each step between them is the agent's. */
export async function withoutAgentsLines(first: Buffer, edits: Edit[], last: Buffer): Promise<Buffer> {
  let lines = linesOf(first).map((text) => ({ text, isPresent: true, isOthers: true }));
  for (const edit of edits) {
    const [before, after] = [bytesIn(edit.before), bytesIn(edit.after)];
    if (before && after) {
      lines = await step(await step(lines, before, "agent"), after, "other");
    }
  }
  const others = (await step(lines, last, "agent")).filter(({ isOthers }) => isOthers);
  const ended = others.map(({ text }, index) => (index < others.length - 1 ? text.replace(/(?<!\n)$/, "\n") : text));
  return Buffer.from(ended.join(""), "latin1");
}

export function bytesIn(content: Content): Buffer | undefined {
  return content === "absent" ? Buffer.alloc(0) : typeof content === "string" ? undefined : content;
}

async function step(lines: TrackedLine[], next: Buffer, writer: "agent" | "other"): Promise<TrackedLine[]> {
  const texts = linesOf(next);
  const present = lines.filter(({ isPresent }) => isPresent).map(({ text }) => text);
  // Such a line is still the agent's when it is put back, as after a stash.
  const takenAway = new Set(lines.filter(({ isTakenAway }) => isTakenAway).map(({ text }) => text));
  const result: TrackedLine[] = [];
  let index = 0;
  for (const { kind, number } of await compareLines(comparable(present), comparable(texts))) {
    const text = texts[number - 1] ?? "";
    if (kind === "added") {
      result.push({ text, isPresent: true, isOthers: writer === "other" && !takenAway.has(text) });
      continue;
    }
    while (lines[index]?.isPresent === false) {
      result.push(lines[index++] as TrackedLine);
    }
    const line = lines[index++] as TrackedLine;
    result.push(
      kind === "kept"
        ? { ...line, text }
        : {
            ...line,
            isPresent: false,
            isOthers: line.isOthers && writer === "agent",
            isTakenAway: !line.isOthers && writer === "other",
          },
    );
  }
  return [...result, ...lines.slice(index)];
}

/** The edit log masks secrets, and git may convert line ends. */
function comparable(lines: string[]): string[] {
  return maskLines(lines.map((line) => line.replace(/\r?\n$/, "")));
}

/** Latin-1 gives every byte back as it was. */
function linesOf(bytes: Buffer): string[] {
  return bytes.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}
