import * as z from "zod/mini";
import { estimateTokens } from "../../models/task";
import type { LineSpan } from "../../syntax/shape";
import { digest } from "../../system/digest";
import { groupBy } from "../../system/group-by";
import { memoize } from "../../system/memoize";

export const excerptShape = z.object({
  path: z.string(),
  /** The name that it defines or uses, or what was looked up. */
  subject: z.string(),
  /** A "note" has no lines: its subject says what was not found or was left out. */
  reason: z.enum(["definition", "use", "old value", "lookup", "note"]),
  lines: z.array(z.object({ number: z.number(), text: z.string() })),
});

/** Some lines of the repository that a model reads beside a change. */
export type Excerpt = z.output<typeof excerptShape>;

const LONGEST_LINE = 300;

export function excerptOf(about: Omit<Excerpt, "lines">, lines: string[], spans: LineSpan[]): Excerpt {
  const numbers = merged(spans).flatMap(({ start, end }) => {
    const all = numbersFrom(start, Math.min(end, lines.length));
    // Blank lines and the brackets that close what is above say nothing.
    const first = all.findIndex((it) => /[^\s)\]};,]/.test(lines[it - 1] ?? ""));
    return all.slice(Math.max(0, first), all.findLastIndex((it) => lines[it - 1]?.trim()) + 1);
  });
  return { ...about, lines: numbers.map((number) => ({ number, text: clipped(lines[number - 1]) })) };
}

export function clipped(text = ""): string {
  return text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
}

export function note(subject: string): Excerpt {
  return { path: "", subject, reason: "note", lines: [] };
}

export function numbersFrom(start: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - start + 1) }, (_, index) => start + index);
}

/** Without line numbers, so that an edit elsewhere in its file keeps the verdicts that read it. */
export const excerptDigest = memoize(({ path, subject, lines }: Excerpt) =>
  digest(
    path,
    subject,
    lines.map(({ text }) => text),
  ),
);

export const excerptTokens = memoize(
  ({ path, subject, lines }: Excerpt) =>
    estimateTokens([path, subject, ...lines.map(({ text }) => text)].join("\n ")) + 8,
);

/** The same lines in order, in as few spans as hold them. */
export function merged(spans: LineSpan[]): LineSpan[] {
  const result: LineSpan[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end + 1) {
      last.end = Math.max(last.end, end);
    } else {
      result.push({ start: Math.max(1, start), end });
    }
  }
  return result;
}

/** Why the model is shown these, in its own language. */
function describeExcerpts(excerpts: Excerpt[]): string {
  const words = {
    definition: "defines",
    use: "uses",
    "old value": "has the old value of",
    lookup: "you asked for",
    note: "",
  };
  return [...groupBy(excerpts, ({ reason }) => reason)]
    .map(([reason, group]) => `${words[reason]} ${[...new Set(group.map(({ subject }) => subject))].join(", ")}`)
    .join("; ");
}

/** One heading for each file, and each line once. `isShown` tells the lines that the request has elsewhere. */
export function renderExcerpts(
  excerpts: Excerpt[],
  isShown: (path: string, line: number) => boolean = () => false,
): string {
  const byPath = groupBy(excerpts, ({ path }) => path);
  const notes = new Set(byPath.get("")?.map(({ subject }) => `* ${subject}`));
  byPath.delete("");

  const files = [...byPath].flatMap(([path, group]) => {
    const byNumber = new Map(group.flatMap(({ lines }) => lines).map((line) => [line.number, line]));
    const lines = [...byNumber.values()]
      .filter(({ number }) => !isShown(path, number))
      .sort((a, b) => a.number - b.number);
    const rows = lines.map(({ number, text }, index) => {
      const start = index === 0 ? number : lines[index - 1]?.number === number - 1 ? "" : `…\n${number}`;
      return `${start} ${asOneRow(text)}`;
    });
    return lines.length > 0 ? `>>> ${JSON.stringify(path)}: ${describeExcerpts(group)}\n${rows.join("\n")}` : [];
  });
  return [...files, ...notes].join("\n");
}

/** No content can start a row of its own, and so pass for a heading of the prompt. */
export function asOneRow(text: string): string {
  return text.replace(/[\r\n\v\f\u0085\u2028\u2029]/g, "↵").replaceAll("\0", "␀");
}

/** An excerpt without its text, for people. */
export interface ListedExcerpt extends Pick<Excerpt, "path" | "subject" | "reason"> {
  spans: LineSpan[];
}

/** One for each file, subject and reason. */
export function listExcerpts(excerpts: Excerpt[]): ListedExcerpt[] {
  const shown = [...new Set(excerpts)].filter(({ lines }) => lines.length > 0);
  return [...groupBy(shown, ({ path, subject, reason }) => JSON.stringify([path, reason, subject]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, group]) => {
      const { path, subject, reason } = group[0] as Excerpt;
      const lines = group.flatMap((it) => it.lines).map(({ number }) => ({ start: number, end: number }));
      return { path, subject, reason, spans: merged(lines) };
    });
}
