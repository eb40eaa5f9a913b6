import { newBlobOf, type Entry } from "../../git/entry";
import type { Rule } from "../../rules";
import { digest } from "../../system/digest";
import { memoize } from "../../system/memoize";
import { currentLines, isChanged, type DiffLine } from "../../text/compare-lines";
import type { ColumnRange } from "../select/match-line";
import { maskedLines, type SelectedFile } from "../select/selected-file";
import { anchorsOf, type Anchors } from "./anchors";

export interface Finding {
  /** Short, and the same for everyone while the rule and the place are unchanged. */
  id: string;
  rule: Rule;
  reason: string;
  /** Without a path, it is shown at its rule. Without a line, at its file. */
  path?: string;
  line?: number;
  span?: ColumnRange;
  /** The line's own text. Never from a secret file. */
  quote?: string;
  /** The quote is of a removed line, and `line` is the one that now stands there. */
  removed?: boolean;
  /** In a deleted file, the line of its last version. */
  deletedLine?: number;
  /** Where git keeps the file, so that a host can show the code that was reviewed. */
  entry?: Pick<Entry, "status" | "before" | "after">;
  /** Set on a finding of the bug hunt. Its `reason` is the trigger and the consequence together. */
  defect?: { title: string; trigger: string; consequence: string };
  /** The other places that prove it. */
  evidence?: Evidence[];
  /** Stands for the line with its neighbours or, with no line, for the content that was judged. */
  place: string;
  anchors?: Anchors;
  /** Set while it is dismissed. */
  dismissalReason?: string;
}

/** A line of the reviewed snapshot. */
export interface Evidence {
  path: string;
  line: number;
  quote: string;
}

/** A finding that a second look found wrong. */
export interface Overturned {
  finding: Finding;
  reason: string;
}

const LONGEST_QUOTE = 240;

export function findingOnLine(
  rule: Rule,
  reason: string,
  file: SelectedFile,
  index: number,
  span?: ColumnRange,
): Finding {
  const line = file.lines[index] as DiffLine;
  const text = file.skip === "binary" && line.text === "" ? undefined : maskedLines(file)[index]?.text;
  const removed = line.kind === "removed";
  return withId({
    rule,
    reason,
    path: file.path,
    line: removed ? Math.min(line.number, lineCount(file)) || undefined : line.number,
    span: removed ? undefined : span,
    quote: text === undefined ? undefined : clip(text, span?.start ?? 0),
    removed,
    deletedLine: file.status === "deleted" ? index + 1 : undefined,
    entry: entryOf(file),
    place: placeOfLine(file, line),
    anchors: anchorsOf(file, line),
  });
}

export function findingOnFile(rule: Rule, reason: string, file: SelectedFile): Finding {
  return withId({ rule, reason, path: file.path, entry: entryOf(file), place: placeOfFile(file) });
}

export function findingOnRule(rule: Rule, reason: string, judged: SelectedFile[]): Finding {
  return withId({ rule, reason, place: digest(judged.map((file) => [file.path, placeOfFile(file)])) });
}

/** What a dismissal matches. Its first characters are the finding's id. */
export function fingerprintOf(rule: Pick<Rule, "folder" | "text">, path: string | undefined, place: string): string {
  return digest(rule.folder, rule.text, path ?? null, place);
}

export function idOf(rule: Rule, path: string | undefined, place: string): string {
  return fingerprintOf(rule, path, place).slice(0, 8);
}

/** The ids of a submodule name commits, which have no text. */
function entryOf({ kind, status, before, after }: Entry): Finding["entry"] {
  return kind === "submodule" ? undefined : { status, before, after };
}

function withId(finding: Omit<Finding, "id">): Finding {
  return { id: idOf(finding.rule, finding.path, finding.place), ...finding };
}

export const placeOfFile = memoize((file: SelectedFile) =>
  file.lines.length > 0 && (!file.skip || file.skip === "secret" || file.skip === "minified")
    ? digest(currentLines(file.lines).map((line) => line.text))
    : digest(newBlobOf(file)),
);

export function placeOfLine(file: SelectedFile, line: DiffLine): string {
  // A digest of one short line could be guessed back, so in a secret file it takes in the whole file, as in a binary.
  const isBinary = line.text === "" && line.ascii !== undefined;
  return file.skip === "secret" || isBinary
    ? digest(placeOfFile(file), line.number)
    : digest((line.kind === "removed" ? oldSide : newSide)(file).get(line));
}

const oldSide = memoize((file: SelectedFile) => neighbourhoodsOf(file.lines.filter((line) => line.kind !== "added")));
const newSide = memoize((file: SelectedFile) => neighbourhoodsOf(currentLines(file.lines)));

/** Each line with the two beside it, and a count that tells it from the same three lines further up. */
function neighbourhoodsOf(lines: DiffLine[]): Map<DiffLine, string> {
  const seen = new Map<string, number>();
  const described = new Map<DiffLine, string>();
  // Old lines are counted first, so that a new copy never takes over the count of a dismissed one.
  for (const [index, line] of [...lines.entries()].sort(
    ([, a], [, b]) => Number(isChanged(a)) - Number(isChanged(b)),
  )) {
    const text = [index - 1, index, index + 1].map((at) => lines[at]?.text.trim()).join("\n");
    const count = (seen.get(text) ?? 0) + 1;
    seen.set(text, count);
    described.set(line, `${count}\n${text}`);
  }
  return described;
}

const lineCount = memoize((file: SelectedFile) => currentLines(file.lines).length);

export function clip(text: string, around = 0): string {
  if (text.trim().length <= LONGEST_QUOTE) {
    return text.trim();
  }
  const start = Math.max(0, around - LONGEST_QUOTE / 4);
  const end = start + LONGEST_QUOTE;
  return `${start > 0 ? "…" : ""}${text.slice(start, end).trim()}${end < text.length ? "…" : ""}`;
}
