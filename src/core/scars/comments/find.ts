import { LineIndex } from "../../text/lines";
import { oneLine } from "../../text/printable";
import type { TextRange } from "../../text/ranges";
import { languageOf, layoutOf } from "../languages/languages";
import type { CommentLayout } from "../languages/layout";
import { markersIn, type ScarWords } from "../marker";
import { lastOpenerIn, nextCommentIn, unescapeOpeners, type CommentContext } from "./shared-comment";

/** A scar as it stands in a text. The span is its comment's, without any other comment that shares it. */
export interface ScarComment extends ScarWords, TextRange {
  line: number;
  /** The same as `line`, unless someone typed a comment of several lines. */
  lastLine: number;
  /** The next line that is no scar, or its own line when it shares that with code. */
  target: number;
  /** Its lines hold nothing else. */
  isAlone: boolean;
  /** Its text, and any other comment that follows inside its own. */
  fullText: string;
  /** From the marker to the end of the text. */
  words: TextRange;
  /** What ends the comment, if not the line's end. */
  close: string;
  context: CommentContext;
}

/** Parsing more would take seconds. Scars are placed in much smaller files only, which leaves them room to grow. */
export const MAX_SEARCHED_LENGTH = 5_000_000;

const OPENER = /^(?:\{\s*)?(\/\/+|#+|--+|;+|%+|\/\*+|<!--|<#|\{-|\(\*)[\s*]*/;
const CLOSERS = Object.entries({ "/*": "*/", "<!--": "-->", "<#": "#>", "{-": "-}", "(*": "*)" });

/** The comments that begin with a marker. A mention in a string, in prose or further into a comment is no scar. */
export async function findScars(path: string, text: string): Promise<ScarComment[]> {
  const markers = text.length > MAX_SEARCHED_LENGTH ? [] : markersIn(text);
  const layout = markers.length > 0 ? await layoutOf(languageOf(path, text), text) : undefined;
  if (!layout) {
    return [];
  }

  const lines = new LineIndex(text);
  const scars = markers.flatMap((marker) => scarAt(lines, layout, marker) ?? []);
  for (let index = scars.length - 1; index > 0; index--) {
    const [upper, lower] = [scars[index - 1], scars[index]] as [ScarComment, ScarComment];
    if (upper.isAlone && upper.target === lower.line) {
      upper.target = lower.target;
    }
  }
  return scars;
}

function scarAt(
  lines: LineIndex,
  layout: CommentLayout,
  marker: TextRange & Pick<ScarWords, "kind">,
): ScarComment | undefined {
  const { text } = lines;
  const comment = layout.commentAt(marker.start);
  const lead = comment ? text.slice(comment.start, marker.start) : "";
  const [opening = "", opener] = OPENER.exec(lead) ?? [];
  if (!comment || !opener) {
    return undefined;
  }

  const rest = text.slice(marker.end, comment.end).trimEnd();
  const close = CLOSERS.find(([open]) => opener.startsWith(open))?.[1] ?? "";
  const length = rest.lastIndexOf(close);
  const [line, lastLine] = [lines.lineOf(comment.start), lines.lineOf(marker.end + rest.length)];
  const around =
    text.slice(lines.start(line), comment.start) + text.slice(marker.end + rest.length, lines.start(lastLine + 1));
  const context = { opener, isBesideCode: /\S/.test(around) };
  const offset = opening === lead ? 0 : lastOpenerIn(lead, context);
  if (length < 0 || offset === undefined) {
    return undefined;
  }

  const all = rest.slice(0, length).trimEnd();
  const next = nextCommentIn(all, context);
  const said = next
    ? all
        .slice(0, next.index)
        .replace(/\n[\s*]*$/, "")
        .trimEnd()
    : all;
  return {
    kind: marker.kind,
    text: unescapeOpeners(flattened(said)),
    fullText: flattened(all),
    start: next?.standsAlone === false ? marker.start : comment.start + offset,
    end: marker.end + (next?.index ?? rest.length),
    line,
    lastLine,
    target: context.isBesideCode ? line : lastLine + 1,
    isAlone: !context.isBesideCode && offset === 0 && !next,
    words: { start: marker.start, end: marker.end + said.length },
    close,
    context,
  };
}

function flattened(said: string): string {
  return oneLine(said.replace(/\n[ \t]*\*(?=\s)/g, "\n"));
}
