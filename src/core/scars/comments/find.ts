import { LineIndex } from "../../text/lines";
import { oneLine } from "../../text/printable";
import type { TextRange } from "../../text/ranges";
import { languageOf, layoutOf } from "../languages/languages";
import type { CommentLayout } from "../languages/layout";
import { markersIn, MAX_TEXT_LENGTH, type ScarWords } from "../marker";
import { lastOpenerIn, nextCommentIn, unescapeOpeners, type CommentContext } from "./shared-comment";

/** A scar's comment in a text. The range leaves out a comment that shares it, such as `# noqa`. */
export interface ScarComment extends ScarWords, TextRange {
  line: number;
  /** The same as `line`, unless someone typed a comment of several lines. */
  lastLine: number;
  /** The next line that is no scar, or its own line when it shares that with code. */
  target: number;
  /** There is nothing else on its lines. */
  isAlone: boolean;
  /** Its text with what follows in the same comment, as in `why  # noqa`. */
  fullText: string;
  /** From the marker to the end of the text. */
  words: TextRange;
  /** What ends the comment, if not the line's end. */
  close: string;
  context: CommentContext;
}

/** Parsing a longer text would take seconds. New scars go only into much shorter ones, so a file has room to grow. */
export const MAX_SEARCHED_LENGTH = 5_000_000;

/** A marker that is further into a comment is a mention. Without a limit, each of thousands would read all the others. */
const MAX_LEAD_LENGTH = 2 * MAX_TEXT_LENGTH;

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
  if (!comment || !opener || lead.length > MAX_LEAD_LENGTH) {
    return undefined;
  }

  const rest = text.slice(marker.end, comment.end).trimEnd();
  const close = CLOSERS.find(([open]) => opener.startsWith(open))?.[1] ?? "";
  const length = rest.lastIndexOf(close);
  const [line, lastLine] = [lines.lineOf(comment.start), lines.lineOf(marker.end + rest.length)];
  const around = [
    text.slice(lines.start(line), comment.start),
    text.slice(marker.end + rest.length, lines.start(lastLine + 1)),
  ];
  const context = { opener, isBesideCode: around.some((side) => /\S/.test(side)) };
  const offset = opening === lead ? 0 : lastOpenerIn(lead, context);
  if (length < 0 || offset === undefined) {
    return undefined;
  }

  const all = rest.slice(0, length).trimEnd();
  const next = nextCommentIn(all, context);
  const own = next
    ? all
        .slice(0, next.index)
        .replace(/\n[\s*]*$/, "")
        .trimEnd()
    : all;
  return {
    kind: marker.kind,
    text: unescapeOpeners(flatten(own)),
    fullText: flatten(all),
    start: next?.standsAlone === false ? marker.start : comment.start + offset,
    end: marker.end + (next?.index ?? rest.length),
    line,
    lastLine,
    target: context.isBesideCode ? line : lastLine + 1,
    isAlone: !context.isBesideCode && offset === 0 && !next,
    words: { start: marker.start, end: marker.end + own.length },
    close,
    context,
  };
}

function flatten(own: string): string {
  return oneLine(own.replace(/\n[ \t]*\*(?=\s)/g, "\n"));
}
