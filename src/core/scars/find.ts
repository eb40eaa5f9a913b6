import { oneLine } from "../system/text";
import { Lines } from "./lines";
import { markersIn, type Words } from "./marker";
import type { Span } from "./span";
import { languageOf } from "./syntax/languages";
import type { Layout } from "./syntax/layout";
import { layoutOf } from "./syntax/read";

/** A scar as it stands in a text. The span is its comment's. */
export interface ScarComment extends Words, Span {
  line: number;
  /** The same as `line`, unless someone typed a comment of several lines. */
  lastLine: number;
  /** The next line that is no scar, or its own line when it shares that with code. */
  target: number;
  isAlone: boolean;
  /** From the marker to the end of the text. */
  words: Span;
  /** What ends the comment, if not the line's end. */
  close: string;
}

/** Parsing more would take seconds. Scars are placed in much smaller files only, which leaves them room to grow. */
export const MAX_SEARCHED_LENGTH = 5_000_000;

const OPENER = /^(\{\s*)?(\/\/+|#+|--+|;+|%+|\/\*+|<!--|<#|\{-|\(\*)[\s*]*$/;
const CLOSERS = Object.entries({ "/*": "*/", "<!--": "-->", "<#": "#>", "{-": "-}", "(*": "*)" });

/** The comments that begin with a marker. A mention in a string, in prose or further into a comment is no scar. */
export async function findScars(path: string, text: string): Promise<ScarComment[]> {
  const markers = text.length > MAX_SEARCHED_LENGTH ? [] : markersIn(text);
  const layout = markers.length > 0 ? await layoutOf(languageOf(path, text), text) : undefined;
  if (!layout) {
    return [];
  }

  const lines = new Lines(text);
  const scars = markers.flatMap((marker) => scarAt(lines, layout, marker) ?? []);
  for (let index = scars.length - 1; index > 0; index--) {
    const [upper, lower] = [scars[index - 1], scars[index]] as [ScarComment, ScarComment];
    if (upper.isAlone && upper.target === lower.line) {
      upper.target = lower.target;
    }
  }
  return scars;
}

function scarAt(lines: Lines, layout: Layout, marker: Span & Pick<Words, "kind">): ScarComment | undefined {
  const { text } = lines;
  const comment = layout.commentAt(marker.start);
  const opener = comment && OPENER.exec(text.slice(comment.start, marker.start))?.[2];
  if (!opener) {
    return undefined;
  }

  const rest = text.slice(marker.end, comment.end).trimEnd();
  const close = CLOSERS.find(([open]) => opener.startsWith(open))?.[1] ?? "";
  const length = rest.lastIndexOf(close);
  if (length < 0) {
    return undefined;
  }

  const said = rest.slice(0, length).trimEnd();
  const [start, end] = [comment.start, marker.end + rest.length];
  const [line, lastLine] = [lines.lineOf(start), lines.lineOf(end)];
  const isAlone = !/\S/.test(text.slice(lines.start(line), start) + text.slice(end, lines.start(lastLine + 1)));
  return {
    kind: marker.kind,
    text: oneLine(said.replace(/\n[ \t]*\*(?=\s)/g, "\n")),
    start,
    end,
    line,
    lastLine,
    target: isAlone ? lastLine + 1 : line,
    isAlone,
    words: { start: marker.start, end: marker.end + said.length },
    close,
  };
}
